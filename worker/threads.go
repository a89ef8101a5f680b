package worker

import "sync"

// threads lets a fixed number of tasks compute at once, in the order in which they asked.
type threads struct {
	mu      sync.Mutex
	idle    int
	waiting []chan struct{}
}

// request returns a channel that is closed when the caller has a thread.
func (t *threads) request() <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	turn := make(chan struct{})
	if t.idle > 0 {
		t.idle--
		close(turn)
	} else {
		t.waiting = append(t.waiting, turn)
	}
	return turn
}

func (t *threads) release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.waiting) == 0 {
		t.idle++
		return
	}
	close(t.waiting[0])
	t.waiting = t.waiting[1:]
}

// lend runs work on an idle thread, if there is one.
func (t *threads) lend(work func()) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.idle == 0 {
		return false
	}
	t.idle--
	go func() {
		defer t.release()
		work()
	}()
	return true
}
