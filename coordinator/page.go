package coordinator

import (
	"cmp"
	"encoding/hex"
	"slices"

	"github.com/graphex/graphex/shared/fault"
)

const (
	defaultPageSize = 100
	maxPageSize     = 1000
)

type pageRequest interface {
	GetPageSize() int32
	GetPageToken() string
}

// page sorts items by key and returns those that a request asks for. A page's token is the last key before it, so
// items that come or go meanwhile shift nothing.
func page[T any](items []T, request pageRequest, key func(T) string) (chosen []T, nextToken string, err error) {
	if request.GetPageSize() < 0 {
		return nil, "", fault.BadInput("page_size is %d: give 0 or more", request.GetPageSize())
	}
	after, err := hex.DecodeString(request.GetPageToken())
	if err != nil {
		return nil, "", fault.BadInput("page_token is not one that this list gave")
	}
	size := min(int(cmp.Or(request.GetPageSize(), defaultPageSize)), maxPageSize)
	items = slices.DeleteFunc(items, func(item T) bool { return key(item) <= string(after) })
	slices.SortFunc(items, func(a, b T) int { return cmp.Compare(key(a), key(b)) })
	if len(items) <= size {
		return items, "", nil
	}
	return items[:size], hex.EncodeToString([]byte(key(items[size-1]))), nil
}
