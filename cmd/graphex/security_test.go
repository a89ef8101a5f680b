//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// bearer is the metadata that the API documents.
type bearer string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	if b == "" {
		return map[string]string{}, nil
	}
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

func (bearer) RequireTransportSecurity() bool { return true }

// guardedMethods come from the descriptors, so that a new RPC is tested without being listed.
func guardedMethods() (methods []string) {
	for _, service := range []grpc.ServiceDesc{
		pb.JobService_ServiceDesc, pb.WorkerService_ServiceDesc, pb.BlobService_ServiceDesc, reflectionpb.ServerReflection_ServiceDesc,
	} {
		for _, method := range service.Methods {
			methods = append(methods, "/"+service.ServiceName+"/"+method.MethodName)
		}
		for _, stream := range service.Streams {
			methods = append(methods, "/"+service.ServiceName+"/"+stream.StreamName)
		}
	}
	return methods
}

// callEmpty sends one empty message to a method of any shape.
func callEmpty(ctx context.Context, conn *grpc.ClientConn, method string) codes.Code {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := conn.NewStream(ctx, &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, method)
	if err == nil {
		_, _ = stream.SendMsg(new(emptypb.Empty)), stream.CloseSend() // Receiving gives the status.
		err = stream.RecvMsg(new(emptypb.Empty))
	}
	return status.Code(err)
}

func (sh *shell) wantCode(what string, err error, want codes.Code) {
	sh.Helper()
	if status.Code(err) != want {
		sh.Errorf("%s: got %v, want %v", what, err, want)
	}
}

func TestEveryCallButHealthNeedsTheToken(t *testing.T) {
	sh := newShell(t)
	sh.coordinator("")
	for name, token := range map[string]string{"none": "", "too long": sh.token + "A", "too short": sh.token[:len(sh.token)-1]} {
		conn := sh.withToken(token).dial()
		for _, method := range guardedMethods() {
			if code := callEmpty(t.Context(), conn, method); code != codes.Unauthenticated {
				t.Errorf("token %s: %s gave %v", name, method, code)
			}
		}
		health, err := healthpb.NewHealthClient(conn).Check(t.Context(), new(healthpb.HealthCheckRequest))
		if health.GetStatus() != healthpb.HealthCheckResponse_SERVING {
			t.Errorf("token %s: health is %v, %v", name, health, err)
		}
	}
}

func TestWorkerTokenOnlyWorks(t *testing.T) {
	sh := newShell(t)
	sh.coordinator("")
	conn := sh.withToken(strings.TrimSpace(sh.read("data/worker-token"))).dial()
	for _, method := range guardedMethods() {
		allowed := method == pb.WorkerService_Work_FullMethodName || strings.Contains(method, "BlobService")
		if code := callEmpty(t.Context(), conn, method); allowed == (code == codes.PermissionDenied) || code == codes.Unauthenticated {
			t.Errorf("%s gave %v", method, code)
		}
	}
	sh.refuses(tinySample+" --out a --token-file data/worker-token"+onCluster, "a worker's token")
	sh.wantAbsent("a")
}

func TestCommandsExplainABadToken(t *testing.T) {
	sh := newShell(t)
	sh.coordinator("")
	sh.start(coordinatorOn + "other").says("leading")
	sh.write("notes", "my token is elsewhere\n")
	for _, command := range []string{"jobs list" + onCluster, "worker" + onCluster} {
		sh.withToken("").refuses(command, "--token-file", "GRAPHEX_TOKEN")
		sh.withToken(sh.token+"A").refuses(command, "token is missing, wrong or retired")
		sh.refuses(command+" --token-file other/token", "certificate does not match the token")
		sh.refuses(command+" --token-file notes", "notes does not hold a token")
	}
	sh.write("from-windows", " "+sh.token+"\r\n")
	sh.withToken("").run("jobs list --token-file from-windows" + onCluster)
}

func TestTokensStayOutOfLogs(t *testing.T) {
	sh := newShell(t)
	processes := []*process{sh.coordinator(""), sh.worker("")}
	for _, line := range []string{tinySample + " --out a", "jobs list --token-file " + sh.token} {
		p := sh.start(line + onCluster)
		p.status()
		processes = append(processes, p)
	}
	for _, file := range []string{"data/token", "data/worker-token"} {
		token := strings.TrimSpace(sh.read(file))
		secret := token[strings.LastIndex(token, "_"):]
		for _, p := range processes {
			if strings.Contains(p.stdout.String()+p.stderr.String()+sh.read("a/result.json"), secret) {
				t.Errorf("graphex %.20s showed %s", p.line, file)
			}
		}
	}
}

func TestPlainTextIsNotServed(t *testing.T) {
	sh := newShell(t)
	sh.coordinator("")
	conn := sh.dialWith(grpc.WithTransportCredentials(insecure.NewCredentials()))
	_, err := healthpb.NewHealthClient(conn).Check(t.Context(), new(healthpb.HealthCheckRequest))
	sh.wantCode("health without TLS", err, codes.Unavailable)
}

func TestStateIsPrivate(t *testing.T) {
	sh := newShell(t).smallGraph()
	coordinator := sh.coordinator("")
	worker := sh.worker("")
	sh.run(shortFit + " --out remote" + onCluster)
	sh.run(shortFit + " --out local")
	for _, dir := range []string{"data", "remote/.graphex", "local/.graphex"} {
		sh.wantPrivate(dir)
	}

	if runtime.GOOS != "linux" {
		return
	}
	local := sh.start(endlessFit + " --threads 1 --out local")
	local.says("sampling") // It has read its records, so etcd is up.
	if sockets := local.sockets(); len(sockets) > 0 {
		t.Errorf("a local run has the sockets %v", sockets)
	}
	worker.kill()
	sh.await("the coordinator has only its one listening socket", func() bool { return len(coordinator.sockets()) == 1 })
}

func (p *process) sockets() []string {
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", p.cmd.Process.Pid))
	if len(files) == 0 {
		p.sh.Fatalf("graphex %s has no open files", p.line)
	}
	return slices.DeleteFunc(files, func(file string) bool {
		target, _ := os.Readlink(file)
		return !strings.HasPrefix(target, "socket:")
	})
}
