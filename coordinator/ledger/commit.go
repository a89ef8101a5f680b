package ledger

import (
	"context"
	"fmt"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/graphex/graphex/coordinator/schedule"
	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// What one transaction may hold under etcd's default limits, beside the write to the fence.
const (
	maxOperations = 127
	maxBytes      = 1 << 20
)

// Commit stores changes in their order, in as few transactions as it can. Repeating it is harmless.
func (l *Ledger) Commit(ctx context.Context, changes schedule.Changes) error {
	var deletes, writes []clientv3.Op
	for _, id := range changes.Deleted {
		deletes = append(deletes, clientv3.OpDelete(jobsPrefix+id), clientv3.OpDelete(tasksPrefix+id+"/", clientv3.WithPrefix()))
	}
	for _, task := range changes.Tasks {
		key := fmt.Sprintf("%s/%010d", stageKey(task.GetJobId(), task.GetStage()), task.GetIndex())
		writes = append(writes, put(key, &pb.Record{Body: &pb.Record_Task{Task: task}}))
	}
	for _, job := range changes.Jobs {
		writes = append(writes,
			put(jobsPrefix+job.GetId(), &pb.Record{Body: &pb.Record_Job{Job: job}}),
			clientv3.OpDelete(stageKey(job.GetId(), 0), clientv3.WithRange(stageKey(job.GetId(), job.GetStage().GetNumber()))))
	}
	// A deleted job may have been submitted again, and a transaction cannot both delete and put a key.
	if err := l.apply(ctx, deletes); err != nil {
		return err
	}
	return l.apply(ctx, writes)
}

func stageKey(job string, stage int32) string {
	return fmt.Sprintf("%s%s/%010d", tasksPrefix, job, stage)
}

func (l *Ledger) apply(ctx context.Context, operations []clientv3.Op) error {
	for len(operations) > 0 {
		count := batchLength(operations)
		if err := l.transactInOrder(ctx, operations[:count]); err != nil {
			return err
		}
		operations = operations[count:]
	}
	return nil
}

func batchLength(operations []clientv3.Op) int {
	bytes := 0
	for i, operation := range operations {
		if bytes += len(operation.ValueBytes()); i == maxOperations || i > 0 && bytes > maxBytes {
			return i
		}
	}
	return len(operations)
}
