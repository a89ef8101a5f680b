package host

import "golang.org/x/sys/windows"

const errNoSpace = windows.ERROR_DISK_FULL

// FreeDisk returns the bytes that this user can still write in dir.
func FreeDisk(dir string) (int64, error) {
	path, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return 0, err
	}
	var free uint64
	err = windows.GetDiskFreeSpaceEx(path, &free, nil, nil)
	return int64(free), err
}
