package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/cache"
	"github.com/oath/oath/smt/farm"
	"github.com/oath/oath/smt/z3"
)

func init() { register(groupUpkeep, (*app).solverVerb) }

func (a *app) solverVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:                   "solver install | status | serve",
		Short:                 "Install Z3, see which solver is in use, or work for a proof farm",
		Example:               "  oath solver install",
		DisableFlagsInUseLine: true,
		RunE:                  func(cmd *cobra.Command, _ []string) error { return usageError(cmd) },
	}
	cmd.AddCommand(a.solverInstallVerb(), a.solverStatusVerb(), a.solverServeVerb())
	return cmd
}

func (a *app) solverInstallVerb() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "install",
		Short: "Install Z3 " + smt.PinnedVersion + " for this user",
		Long: "Install fetches Z3 " + smt.PinnedVersion + ", unless oath finds it already: its own release archive,\n" +
			"checked against a pinned SHA-256, or else conda-forge's build.",
		Example: "  oath solver install",
		Args:    exactly(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if found, _ := a.localSolver(cmd.Context()); found.Pinned {
				return report(a, render.Installation{Path: found.Path, Version: found.Version}, render.Installed)
			}
			path, fetched, err := z3.Install(cmd.Context(), a.stderr)
			if err != nil {
				return err
			}
			if chosen := os.Getenv("OATH_Z3"); chosen != "" {
				a.warnf("OATH_Z3 is set, so oath will go on using %s", chosen)
			}
			return report(a, render.Installation{Path: path, Version: smt.PinnedVersion, Fetched: fetched}, render.Installed)
		},
	})
}

func (a *app) localSolver(ctx context.Context) (s render.LocalSolver, err error) {
	if s.Path, err = z3.Find(); err != nil {
		return s, err
	}
	s.Version, err = a.pool(z3.Options{Path: s.Path}).Version(ctx)
	s.Pinned = s.Version == smt.PinnedVersion
	dir, _ := cache.DefaultDir() // with none, nothing is cached
	s.Cache = string(dir)
	return s, err
}

func (a *app) solverStatusVerb() *cobra.Command {
	return a.withFarmServer(a.withJSON(&cobra.Command{
		Use:     "status",
		Short:   "Show this machine's Z3, or a farm's workers, queue and cache",
		Example: "  oath solver status\n  oath solver status --farm nats://127.0.0.1:4222",
		Args:    exactly(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if a.solving.farm.wanted() {
				return a.farmStatus(cmd.Context())
			}
			local, err := a.localSolver(cmd.Context())
			if err != nil {
				return err
			}
			return report(a, local, render.Solver)
		},
	}))
}

func (a *app) farmStatus(ctx context.Context) error {
	server, err := a.solving.farm.server()
	if err != nil {
		return err
	}
	status, err := farm.Inspect(ctx, server)
	if err != nil {
		return err
	}
	return report(a, status, func(s farm.Status) string { return farmText(a.farmName(), s) })
}

// farmText is not in package render, which must not bring NATS with it.
func farmText(name string, s farm.Status) string {
	out := fmt.Sprintf("farm     %s\nqueue    %d waiting, %d running\ncache    %d scripts, %d hits\nworkers  %d\n",
		name, s.Queued, s.Running, s.Cached, s.CacheHits, len(s.Workers))
	for _, w := range s.Workers {
		out += fmt.Sprintf("  %s pid %d: %s, %d slots, %d busy, %d done\n", text.Safe(w.Host), w.PID, render.Z3(w.Version), w.Slots, w.Busy, w.Done)
	}
	return out
}

func (a *app) solverServeVerb() *cobra.Command {
	var limits z3.Options
	cmd := &cobra.Command{
		Use:   "serve --farm URL",
		Short: "Run a farm's attempts on this machine",
		Long: "Serve is a worker of a proof farm. It needs Z3 and no store, and runs until it is\n" +
			"interrupted. It takes -j attempts at once from each of three classes of budget.",
		Example: "  oath solver serve --farm nats://127.0.0.1:4222",
		Args:    exactly(0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.workForFarm(cmd.Context(), limits) },
	}
	cmd.Flags().IntVar(&limits.MemoryMB, "memory", 0, "cap each Z3 at this many `megabytes` (default $OATH_PROVE_MEMORY_MB, or no cap)")
	cmd.Flags().DurationVar(&limits.WallCap, "wall-cap", z3.DefaultWallCap, "abort an attempt after this `duration`")
	return a.withFarmServer(cmd)
}

func (a *app) workForFarm(ctx context.Context, limits z3.Options) error {
	switch {
	case !a.solving.farm.wanted():
		return errors.New("name the farm with --farm or OATH_FARM")
	case limits.MemoryMB < 0 || limits.WallCap <= 0:
		return errors.New("--memory and --wall-cap must be more than 0")
	}
	server, err := a.solving.farm.server()
	if err != nil {
		return err
	}
	limits.Processes = a.workers * farm.Lanes
	pool := a.pool(limits)
	if version, err := pool.Version(ctx); err == nil && version != smt.PinnedVersion {
		a.warnf("this is %s, so it gets work only from clients that pass --solver-version %s", render.Z3(version), version)
	}
	return farm.Serve(ctx, server, pool, farm.WorkerOptions{Slots: a.workers, Log: slog.New(slog.NewTextHandler(a.stderr, nil))})
}
