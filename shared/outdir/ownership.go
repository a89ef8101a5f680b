package outdir

import (
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
)

// hiddenNames are what Graphex keeps in the hidden directory.
var hiddenNames = []string{"lock", "job.json", "blobs", "etcd", "staging", resultFile}

// checkHiddenDir refuses a hidden directory that serves something else, such as a coordinator, since Close removes it.
func (d *Dir) checkHiddenDir() error {
	entries, _ := os.ReadDir(d.path(hiddenDir)) // Locking it meets any fault again.
	for _, entry := range entries {
		if name := entry.Name(); isPlainName(name) && !slices.Contains(hiddenNames, strings.TrimSuffix(name, ".new")) {
			return fault.BadInput("%s is not part of a job's work, and is never removed: move it, or choose another --out",
				d.path(hiddenDir, name))
		}
	}
	return nil
}

// checkReplaceable refuses new files that would take the place of a stranger's, or of a job that made an input.
func (d *Dir) checkReplaceable(names []string) error {
	for _, file := range d.written() {
		info, err := os.Stat(d.path(file.GetName()))
		if err == nil && slices.ContainsFunc(d.inputs, func(input os.FileInfo) bool { return os.SameFile(input, info) }) {
			return fault.BadInput("%s is an input, and is never replaced: choose another --out", d.path(file.GetName()))
		}
	}
	for _, name := range names {
		if _, err := os.Lstat(d.path(name)); !errors.Is(err, fs.ErrNotExist) && !d.wrote(name) {
			return fault.BadInput("%s is not as graphex wrote it, and is never replaced: move it, or choose another --out",
				d.path(name))
		}
	}
	return nil
}

// written lists the files that Graphex wrote here. During an installation the pending job has the list.
func (d *Dir) written() []*pb.WrittenFile {
	return slices.Concat(d.finished.GetFiles(), d.pending.GetFiles())
}

// wrote reports whether a file is there, and is as Graphex left it.
func (d *Dir) wrote(name string) bool {
	info, err := os.Lstat(d.path(name))
	if err != nil || !isPlainName(name) || !info.Mode().IsRegular() {
		return false
	}
	return slices.ContainsFunc(d.written(), func(f *pb.WrittenFile) bool {
		return f.GetName() == name && f.GetSize() == info.Size() && d.hasCRC(info, f.GetCrc32C())
	})
}

func isPlainName(name string) bool {
	return filepath.IsLocal(name) && filepath.Base(name) == name && name[0] != '.'
}

// checksum is a file's CRC at the time of its last change.
type checksum struct {
	crc      uint32
	modified time.Time
}

func (d *Dir) hasCRC(file os.FileInfo, want uint32) bool {
	if !d.checksums[file.Name()].modified.Equal(file.ModTime()) {
		crc, err := crcOf(d.path(file.Name()))
		if err != nil {
			return false
		}
		d.checksums[file.Name()] = checksum{crc, file.ModTime()}
	}
	return d.checksums[file.Name()].crc == want
}

func crcOf(path string) (uint32, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	crc := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	_, err = io.Copy(crc, file)
	return crc.Sum32(), errors.Join(err, file.Close())
}
