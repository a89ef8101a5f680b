package schedule_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/graphex/graphex/coordinator/schedule"
	pb "github.com/graphex/graphex/proto/graphex/v1"
)

var update = flag.Bool("update", false, "rewrite the transcripts' answers")

// In a transcript, a line that starts with ">" is an event, and the indented lines are the scheduler's answer.
// Tasks are named JOB/STAGE.INDEX, and attempts are numbered.
func TestTranscripts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if got := replay(string(want)); *update {
				err = os.WriteFile(path, []byte(got), 0o666)
			} else if got != string(want) {
				err = fmt.Errorf("the answers have changed; if rightly, run with -update:\n%s", got)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
}

type transcript struct {
	*schedule.Scheduler
	strings.Builder
	records  *records
	attempts map[uint64]schedule.Order
}

func replay(text string) string {
	t := &transcript{records: newRecords(), attempts: map[uint64]schedule.Order{}}
	t.Scheduler = t.records.load(t.describe)
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "  ") {
			t.WriteString(line)
		}
		if event, ok := strings.CutPrefix(line, ">"); ok {
			words := strings.Fields(event)
			if err := t.apply(words[0], append(words[1:], "")[0], words[min(2, len(words)):]); err != nil {
				fmt.Fprintf(t, "  refused: %v\n", err)
			}
			t.carryOut()
		}
	}
	return t.String()
}

func number(word string) int {
	n, _ := strconv.Atoi(word[strings.Index(word, "=")+1:])
	return n
}

func (t *transcript) apply(verb, subject string, rest []string) error {
	t.records.now = t.records.now.Add(time.Millisecond)
	attempt := uint64(number(subject))
	worker := t.attempts[attempt].Worker
	switch verb {
	case "join":
		t.Join(&pb.Worker{Id: subject, Threads: int32(number(rest[0])), Memory: int64(number(rest[len(rest)-1]))})
	case "leave":
		t.Leave(subject)
	case "submit":
		return t.Submit(subject, toySpec(subject, len(rest), rest...), 0)
	case "cancel":
		return t.Cancel(subject)
	case "resume":
		return t.Resume(subject)
	case "delete":
		return t.Delete(subject)
	case "extend", "show":
		found, err := t.Job(subject)
		if err == nil && verb == "extend" {
			return t.Extend(subject, withDraws(found.GetSpec(), int64(number(rest[0]))))
		} else if err == nil {
			t.describe(found)
		}
		return err
	case "finish":
		t.Report(worker, finished(attempt, toyOutput("output-"+subject)))
	case "fail", "reject":
		t.Report(worker, failed(attempt, &pb.Failure{Message: strings.Join(rest, " "), BadInput: verb == "reject"}))
	case "checkpoint":
		t.Report(worker, checkpointed(attempt, rest[0]))
	case "lose":
		t.Lose(subject)
	case "wait":
		t.records.now = t.records.now.Add(time.Duration(number(subject)) * time.Second)
		t.Tick()
	case "crash":
		t.Scheduler = t.records.load(t.describe)
	default:
		panic("no such event: " + verb)
	}
	return nil
}

func (t *transcript) carryOut() {
	for _, order := range t.Orders() {
		if a := order.Message.GetAssign(); a != nil {
			t.attempts[a.GetAttempt()] = order
			fmt.Fprintf(t, "  %s: run %s/%s as %d", order.Worker, a.GetJobId(), strings.Fields(textOf(a.GetInput()))[0], a.GetAttempt())
			if a.GetCheckpoint() != nil {
				fmt.Fprintf(t, ", from %s", a.GetCheckpoint().GetSha256())
			}
			if seat := a.GetSeat(); seat != nil {
				fmt.Fprintf(t, ", seat %d of %d", seat.GetRank()+1, seat.GetSize())
			}
			t.WriteString("\n")
		} else if attempt := order.Message.GetRevoke(); attempt != 0 {
			fmt.Fprintf(t, "  %s: abandon %d\n", order.Worker, attempt)
		} else {
			fmt.Fprintf(t, "  %s: release %s\n", order.Worker, order.Message.GetRelease())
		}
	}
	for _, write := range t.records.writes(t.Changes()) {
		write()
	}
}

func (t *transcript) describe(j *pb.Job) {
	fmt.Fprintf(t, "  %s is %s", j.GetId(), strings.ToLower(strings.TrimPrefix(j.GetState().String(), "STATE_")))
	if progress := j.GetProgress(); j.GetResult() == nil {
		fmt.Fprintf(t, " in %s, with %d of %d finished", progress.GetStage(), progress.GetFinishedTasks(), progress.GetTasks())
	}
	if why := j.GetWaitingReason() + j.GetFailure().GetMessage(); why != "" {
		fmt.Fprintf(t, ": %s", why)
	}
	t.WriteString("\n")
}
