package coordinator

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/graphex/graphex/coordinator/schedule"
	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job"
)

// events are the metrics that are counted as they happen. None has a label that a user chose.
type events struct {
	calls, reports *prometheus.CounterVec
	lostBlobs      prometheus.Counter
	commits        prometheus.Histogram
}

func newEvents() *events {
	return &events{
		calls: prometheus.NewCounterVec(prometheus.CounterOpts{Name: "graphex_calls_total", Help: "Admitted calls that have ended."},
			[]string{"method", "code"}),
		reports: prometheus.NewCounterVec(prometheus.CounterOpts{Name: "graphex_task_reports_total", Help: "Reports of tasks by workers."},
			[]string{"outcome"}),
		lostBlobs: prometheus.NewCounter(prometheus.CounterOpts{Name: "graphex_lost_blobs_total", Help: "Needed blobs found damaged or gone."}),
		commits:   prometheus.NewHistogram(prometheus.HistogramOpts{Name: "graphex_commit_seconds", Help: "Time to store a batch of changes."}),
	}
}

func (e *events) countReport(report *pb.WorkRequest) {
	switch {
	case report.GetCheckpointed() != nil:
		e.reports.WithLabelValues("checkpointed").Inc()
	case report.GetFinished().GetOutput() != nil:
		e.reports.WithLabelValues("finished").Inc()
	case report.GetFinished() != nil:
		e.reports.WithLabelValues("failed").Inc()
	}
}

var (
	leaderGauge  = prometheus.NewDesc("graphex_leader", "1 while this coordinator leads.", nil, nil)
	jobsGauge    = prometheus.NewDesc("graphex_jobs", "Jobs by state.", []string{"state"}, nil)
	workersGauge = prometheus.NewDesc("graphex_workers", "Workers in the cluster.", nil, nil)
	threadsGauge = prometheus.NewDesc("graphex_threads", "The workers' threads.", []string{"state"}, nil)
)

func (s *Server) collectState(metrics chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value int, labels ...string) {
		metrics <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), labels...)
	}
	t := s.current.Load()
	if t == nil {
		gauge(leaderGauge, 0)
		return
	}
	var (
		jobs    []*pb.Job
		workers []*pb.Worker
	)
	t.read(func(s *schedule.Scheduler) { jobs, workers = s.Jobs(), s.Workers() })
	byState, busy, idle := map[pb.Job_State]int{}, 0, 0
	for _, j := range jobs {
		byState[j.GetState()]++
	}
	for state := pb.Job_STATE_WAITING; state <= pb.Job_STATE_CANCELLED; state++ {
		gauge(jobsGauge, byState[state], job.StateName(state))
	}
	for _, w := range workers {
		busy, idle = busy+int(w.GetRunningTasks()), idle+int(w.GetThreads()-w.GetRunningTasks())
	}
	gauge(leaderGauge, 1)
	gauge(workersGauge, len(workers))
	gauge(threadsGauge, busy, "busy")
	gauge(threadsGauge, idle, "idle")
}

// serveMetrics serves /metrics at an address, if there is one, until ctx ends.
func (s *Server) serveMetrics(ctx context.Context, address string, log *slog.Logger) error {
	if address == "" {
		return nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return fault.BadInput("cannot use --metrics %s: %w", address, err)
	}
	registry, routes := prometheus.NewRegistry(), http.NewServeMux()
	registry.MustRegister(s.events.calls, s.events.reports, s.events.lostBlobs, s.events.commits, stateCollector{s},
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	routes.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	go func() { _ = server.Serve(listener) }() // It ends with Close.
	log.Info("serving metrics", "address", listener.Addr().String())
	return nil
}

// stateCollector describes nothing beforehand, because a standby has fewer metrics than a leader.
type stateCollector struct{ *Server }

func (stateCollector) Describe(chan<- *prometheus.Desc) {}

func (c stateCollector) Collect(metrics chan<- prometheus.Metric) { c.collectState(metrics) }
