package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

const (
	barWidth = 24
	// Work that takes less than quietTime shows nothing.
	quietTime = 700 * time.Millisecond
	// A log gets a new line now and then, where a terminal's is redrawn.
	logInterval = 10 * time.Second
)

// progress shows how far a job has come.
type progress struct {
	w        io.Writer
	terminal bool
	drawn    bool
	next     time.Time
	// The time left is judged by the pace since the job was seen to run at this fraction.
	since    time.Time
	fraction float64
}

func newProgress(w io.Writer) *progress {
	file, isFile := w.(*os.File)
	return &progress{w: w, terminal: isFile && term.IsTerminal(int(file.Fd())), next: time.Now().Add(quietTime)}
}

func (p *progress) show(job *pb.Job) {
	fraction := job.GetProgress().GetFraction()
	if p.since.IsZero() || job.GetWaitingReason() != "" || fraction < p.fraction {
		p.since, p.fraction = time.Now(), fraction
	}
	if time.Now().Before(p.next) || job.GetEndTime() != nil {
		return
	}
	filled := int(fraction * barWidth)
	line := fmt.Sprintf("[%-*s] %3.0f%% %s", barWidth, strings.Repeat("=", filled), 100*fraction, job.GetProgress().GetStage())
	if reason := job.GetWaitingReason(); reason != "" {
		line = "waiting: " + reason
	} else if done := fraction - p.fraction; done > 0.001 {
		left := time.Duration(float64(time.Since(p.since)) * (1 - fraction) / done)
		line += fmt.Sprintf(", about %v left", (left + time.Second/2).Round(time.Second))
	}
	if p.terminal {
		fmt.Fprint(p.w, "\r\x1b[?7l", line, "\x1b[K\x1b[?7h") // Wrapping would leave old lines behind.
		p.drawn = true
	} else {
		fmt.Fprintln(p.w, line)
		p.next = time.Now().Add(logInterval)
	}
}

func (p *progress) clear() {
	if p.drawn {
		fmt.Fprint(p.w, "\r\x1b[K")
	}
}
