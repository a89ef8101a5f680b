package table

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/graphex/graphex/shared/fault"
)

type place struct {
	id string
	x  float64
}

func readPlaces(source io.Reader) ([]place, error) {
	rows, err := Open("f.csv", source, Options{IsHeader: func(names []string, _ [][]string) bool { return Index(names, "x") >= 0 }})
	if err != nil {
		return nil, err
	}
	id, idErr := rows.Select("id")
	x, xErr := rows.Select("x")
	if err := errors.Join(idErr, xErr); err != nil {
		return nil, err
	}
	var places []place
	for rows.Next() {
		name, idErr := rows.Text(id)
		value, xErr := rows.Float(x)
		if err := errors.Join(idErr, xErr); err != nil {
			return nil, err
		}
		places = append(places, place{name, value})
	}
	return places, rows.Err()
}

func gzipped(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(writer, text)
	_ = writer.Close()
	return packed.String()
}

func TestEverySpellingReadsAlike(t *testing.T) {
	const clean = "id,x\nSão Paulo,1.5\nb,-2\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean":           clean,
		"gzip":            gzipped(clean),
		"UTF-16":          utf16,
		"byte-order mark": "\ufeff" + clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"no last newline": strings.TrimSpace(clean),
		"tabs":            strings.ReplaceAll(clean, ",", "\t"),
		"pipes":           strings.ReplaceAll(clean, ",", "|"),
		"blanks":          "id   x\n\"São Paulo\" 1.5\n  b \t-2\n",
		"decimal commas":  "sep=;\nid;x\nSão Paulo;1,500\nb;−2\n",
		"padded quotes":   "\"id\" , \"x\"\n \"São Paulo\" , \"1.5\"\n b ,-2 \n",
		"blank rows":      "\n,\nid,x,\n\nSão Paulo,1.5,\n,,\nb,-2,\n",
		"comments":        "# a, \"b\nid,x\nSão Paulo,1.5\n% c,1\nb,-2\n",
		"titles":          "\"Best\" places\nSurvey, 2010\n\n" + clean,
		"letter case":     "ID,X (km)\nSão Paulo,1.5\nb,-2\n",
		"header comment":  "# id,x\nSão Paulo,1.5\nb,-2\n",
		"concatenated":    "id,x\nSão Paulo,1.5\nid,x\nb,-2\n",
		"lines in a cell": "id,note,x\nSão Paulo,\"one,\n\"\"two\"\"\",1.5\nb,,-2\n",
	} {
		got, err := readPlaces(iotest.OneByteReader(strings.NewReader(text)))
		if want := []place{{"São Paulo", 1.5}, {"b", -2}}; err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestFaultsNameTheirCause(t *testing.T) {
	packed := gzipped("id,x\na,1\n")
	for _, c := range []struct{ text, want string }{
		{"", "has no rows"},
		{"PK\x03\x04\x00", "is not text"},
		{packed[:len(packed)-5], "cut short"},
		{"id,y\na,1\n", `no column "x"; its columns are "id", "y"`},
		{"id,x,x\na,1,2\n", `two columns named "x"`},
		{"id,x\r\n\r\na,NaN\r\n", `f.csv, line 3: column "x" is "NaN"`},
		{"id,x\na,1\nb,1,5\n", "line 3: the row has 3 fields"},
		{"id\tx\na\t1,234\n", "decimals or thousands"},
		{"id;x\na;1,5\nb;1.234\n", "decimals or thousands"},
		{"id,x\na,1\nb,2\n\"c,3\nd,4\n", "line 4: a quoted field"},
		{"id,x\ncaf\xe9,1\n", `"caf\xe9" is not UTF-8`},
		{"id,x\n,1\n", `column "id" is empty`},
		{"id,x\na,1\n#tag,2\n", "may start a comment or a row"},
		{"id,x\na,1\n" + strings.Repeat("b", MaxRow+1), "line 3: the row is longer"},
	} {
		if _, err := readPlaces(strings.NewReader(c.text)); !fault.IsBadInput(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestABrokenConnectionIsNotTheFilesFault(t *testing.T) {
	_, err := readPlaces(iotest.ErrReader(io.ErrClosedPipe))
	if !errors.Is(err, io.ErrClosedPipe) || fault.IsBadInput(err) {
		t.Errorf("got %v", err)
	}
}

func TestUnpackedSizeIsLimited(t *testing.T) {
	text, err := decode(strings.NewReader(gzipped(strings.Repeat("1,2\n", 1000))), 3999)
	if err == nil {
		_, err = io.ReadAll(text)
	}
	if !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestAppendField(t *testing.T) {
	for text, want := range map[string]string{
		"JFK": "JFK", "-12": "-12", "-1.5e3": "-1.5e3", "a-b": "a-b", "São Paulo": "São Paulo",
		"=1+1": "'=1+1", "@home": "'@home", "-1+A1": "'-1+A1", "\t=A1": "\"'\t=A1\"",
		`a,"b"`: `"a,""b"""`, "#tag": `"#tag"`, " a": `" a"`,
	} {
		if got := string(AppendField(nil, text)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
