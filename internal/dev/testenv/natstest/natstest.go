// Package natstest runs a real nats-server on loopback for a test.
package natstest

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os/exec"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
)

// A Server is a nats-server that is killed when its test ends.
type Server struct {
	URL string
	// Dir holds what the server stores.
	Dir string

	t    testing.TB
	args []string
	port string
	cmd  *exec.Cmd
}

// Start starts a server on a free port, with arguments such as "-js".
func Start(t testing.TB, args ...string) *Server {
	t.Helper()
	s := &Server{t: t, args: args, port: "-1", Dir: t.TempDir()}
	t.Cleanup(s.Kill)
	s.Resume()
	return s
}

// Cluster starts n servers with JetStream, named n0, n1 and so on, that route to
// each other. They may not have a leader yet.
func Cluster(t testing.TB, n int) []*Server {
	t.Helper()
	routes := make([]string, n)
	for i := range routes {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		routes[i] = "nats://" + l.Addr().String()
		l.Close()
	}
	servers := make([]*Server, n)
	for i, route := range routes {
		servers[i] = Start(t, "-js", "--name", fmt.Sprint("n", i), "--cluster_name", "test", "--cluster", route, "--routes", strings.Join(routes, ","))
	}
	return servers
}

// Resume starts a killed server again, with its port and its storage.
func (s *Server) Resume() {
	s.t.Helper()
	s.cmd = exec.Command(testenv.Program(s.t, "nats-server"), append([]string{"-a", "127.0.0.1", "-p", s.port, "-sd", s.Dir}, s.args...)...)
	log, err := s.cmd.StderrPipe()
	if err == nil {
		err = s.cmd.Start()
	}
	if err != nil {
		s.t.Fatal(err)
	}
	var said strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(log, &said)); lines.Scan(); {
		if _, addr, ok := strings.Cut(lines.Text(), "Listening for client connections on "); ok {
			s.URL = "nats://" + addr
			_, s.port, _ = net.SplitHostPort(addr)
		}
		if strings.HasSuffix(lines.Text(), "Server is ready") {
			go io.Copy(io.Discard, log)
			return
		}
	}
	s.t.Fatalf("nats-server did not start:\n%s", &said)
}

// Kill ends the server without warning.
func (s *Server) Kill() {
	if s.cmd != nil && s.cmd.Process != nil {
		s.cmd.Process.Kill()
		s.cmd.Wait()
	}
}
