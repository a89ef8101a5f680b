package job

import "sync"

// Tables holds the values behind [Env.Shared] for one job on one worker. The zero value is ready.
type Tables struct {
	entries sync.Map
}

type table struct {
	sync.Mutex
	value any
}

// Get returns the value under key, building it if no caller has yet. A failed build is not remembered,
// because it may have failed only for its own task's sake.
func (t *Tables) Get(key string, build func() (any, error)) (any, error) {
	stored, _ := t.entries.LoadOrStore(key, new(table))
	entry, _ := stored.(*table)
	entry.Lock()
	defer entry.Unlock()
	if entry.value == nil {
		value, err := build()
		if err != nil {
			return nil, err
		}
		entry.value = value
	}
	return entry.value, nil
}
