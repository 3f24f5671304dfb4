package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"time"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/app/verb"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/cache"
	"github.com/oath/oath/smt/farm"
	"github.com/oath/oath/smt/z3"
)

func (a *app) solverVerbs() []*verb.Verb {
	return []*verb.Verb{{
		Name: "solver", Usage: "install | status | serve", Group: verb.Upkeep, Page: "cli", Store: verb.NoStore, TextOnly: true,
		Summary: "Install Z3, see which solver is in use, or work for a proof farm",
		Example: "oath solver install",
		Run:     verb.Runs(func(*verb.Call, struct{}) verb.Result { return verb.Fail(verb.ErrUsage) }),
	}, {
		Name: "solver install", Group: verb.Upkeep, Page: "cli", Store: verb.NoStore,
		Summary: "Install Z3 " + smt.PinnedVersion + " for this user",
		Doc: "Install fetches Z3 " + smt.PinnedVersion + ", unless oath finds it already: its own release archive,\n" +
			"checked against a pinned SHA-256, or else conda-forge's build.",
		Example: "oath solver install",
		Run:     verb.Runs(a.install),
	}, {
		Name: "solver status", Group: verb.Upkeep, Page: "cli", Store: verb.NoStore,
		Summary: "Show this machine's Z3, or a farm's workers, queue and cache",
		Example: "oath solver status\noath solver status --farm nats://127.0.0.1:4222",
		Run:     verb.Runs(a.status),
	}, {
		Name: "solver serve", Usage: "--farm URL", Group: verb.Upkeep, Page: "farm", Store: verb.NoStore, TextOnly: true,
		Summary: "Run a farm's attempts on this machine",
		Doc: `Serve is a worker of a proof farm. It needs Z3 and no store, and runs until it is
interrupted. It takes -j attempts at once from each of three classes of budget.`,
		Example: "oath solver serve --farm nats://127.0.0.1:4222",
		Run:     verb.RunsWith(farmWorkerArgs{WallCap: z3.DefaultWallCap}, a.workForFarm),
	}, {
		Name: "version", Group: verb.Upkeep, Page: "cli", Store: verb.NoStore,
		Summary: "Show the versions of oath, the specification and the solver",
		Example: "oath version",
		Run:     verb.Runs(a.version),
	}}
}

func (a *app) localSolver(ctx context.Context) (s render.LocalSolver, err error) {
	s.Path, err = z3.Find()
	if err != nil {
		return s, err
	}
	s.Version, err = a.pool(z3.Options{Path: s.Path}).Version(ctx)
	s.Pinned = s.Version == smt.PinnedVersion
	dir, _ := cache.DefaultDir() // with none, nothing is cached
	s.Cache = string(dir)
	return s, err
}

func (a *app) install(c *verb.Call, _ struct{}) verb.Result {
	found, _ := a.localSolver(c.Context)
	if found.Pinned {
		return verb.One(render.Installation{Path: found.Path, Version: found.Version}, nil, render.Installed)
	}
	path, fetched, err := z3.Install(c.Context, a.Stderr)
	if chosen := os.Getenv("OATH_Z3"); chosen != "" && err == nil {
		a.Warnf("OATH_Z3 is set, so oath will go on using %s", chosen)
	}
	return verb.One(render.Installation{Path: path, Version: smt.PinnedVersion, Fetched: fetched}, err, render.Installed)
}

func (a *app) status(c *verb.Call, _ struct{}) verb.Result {
	if !a.solving.farm.wanted() {
		local, err := a.localSolver(c.Context)
		return verb.One(local, err, render.Solver)
	}
	server, err := a.solving.farm.server()
	if err != nil {
		return verb.Fail(err)
	}
	status, err := farm.Inspect(c.Context, server)
	return verb.One(status, err, func(s farm.Status) string { return farmText(server, s) })
}

// farmText is not in package render, which must not bring NATS with it.
func farmText(server farm.Server, s farm.Status) string {
	out := fmt.Sprintf("farm     %s\nqueue    %d waiting, %d running\ncache    %d scripts, %d hits\nworkers  %d\n",
		server, s.Queued, s.Running, s.Cached, s.CacheHits, len(s.Workers))
	for _, w := range s.Workers {
		out += fmt.Sprintf("  %s pid %d: %s, %d slots, %d busy, %d done\n", text.Safe(w.Host), w.PID, render.Z3(w.Version), w.Slots, w.Busy, w.Done)
	}
	return out
}

type farmWorkerArgs struct {
	Memory  int           `value:"megabytes" help:"cap each Z3 at this many megabytes (default $OATH_PROVE_MEMORY_MB, or no cap)"`
	WallCap time.Duration `value:"time" help:"abort an attempt after this long"`
}

func (a *app) workForFarm(c *verb.Call, in farmWorkerArgs) verb.Result {
	switch {
	case !a.solving.farm.wanted():
		return verb.Fail(errors.New("name the farm with --farm or OATH_FARM"))
	case in.Memory < 0:
		return verb.Fail(errors.New("--memory must be more than 0"))
	}
	server, err := a.solving.farm.server()
	if err != nil {
		return verb.Fail(err)
	}
	pool := a.pool(z3.Options{MemoryMB: in.Memory, WallCap: in.WallCap, Processes: a.Workers * farm.Lanes})
	version, err := pool.Version(c.Context)
	if err == nil && version != smt.PinnedVersion {
		a.Warnf("this is %s, so it gets work only from clients that pass --solver-version %s", render.Z3(version), version)
	}
	return verb.Result{Err: farm.Serve(c.Context, server, pool, farm.WorkerOptions{Slots: a.Workers, Log: slog.New(slog.NewTextHandler(a.Stderr, nil))})}
}

func (a *app) version(c *verb.Call, _ struct{}) verb.Result {
	type versions struct {
		Oath   string `json:"oath"`
		Kernel string `json:"kernel"`
		Solver string `json:"solver"` // empty if there is none
		Pinned bool   `json:"pinned"`
	}
	local, err := a.localSolver(c.Context)
	v, solver := versions{"(devel)", journal.KernelVersion, local.Version, local.Pinned}, render.Z3(local.Version)
	if err != nil {
		solver = fmt.Sprintf("none (%v)", err)
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		v.Oath = info.Main.Version
	}
	return verb.Result{Value: v, Text: fmt.Sprintf("oath    %s\nkernel  %s\nsolver  %s\n", v.Oath, v.Kernel, solver)}
}
