package store_test

import (
	"testing"

	"github.com/oath/oath/internal/dev/testenv/modeltest"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/project"
)

// These tests pin the store to fixtures/models/commit.

func bind[F any](t *testing.T, f *F, model *project.Project, name string) {
	*f = modeltest.Bind[F](t, model, name, store.ProtocolSteps...)
}

func protocol(t *testing.T) (p store.Protocol) {
	model := modeltest.Load(t, "commit")
	bind(t, &p.AtRest, model, "at-rest")
	bind(t, &p.Allows, model, "allows")
	bind(t, &p.AllowsAt, model, "allows-at")
	bind(t, &p.Advance, model, "advance")
	bind(t, &p.AdvanceCell, model, "advance-cell")
	bind(t, &p.AdvanceLine, model, "advance-line")
	bind(t, &p.Recover, model, "recover")
	bind(t, &p.RecoverContent, model, "recover-content")
	bind(t, &p.RecoverLine, model, "recover-line")
	return p
}

var everyStep = []string{
	"Draft", "SyncDraft", "Publish", "SyncPlan", "Append", "Tear", "Cut", "SyncJournal", "Stage",
	"SyncStaged", "Install", "Delete", "SyncFolder", "Retire", "Acknowledge", "Kill", "LosePower",
}

func TestEveryCrashIsRecoveredAsInTheModel(t *testing.T) {
	taken := modeltest.Tally{}
	protocol(t).SweepCrashes(t, taken)
	taken.Require(t, everyStep...)
}

func TestHistoriesAreRunsOfTheModel(t *testing.T) {
	taken := modeltest.Tally{}
	protocol(t).RunHistories(t, taken)
	taken.Require(t, "Install", "Retire", "Acknowledge", "Kill", "LosePower")
}

func TestAKilledWritersFolderIsSynced(t *testing.T) { protocol(t).FollowKilledMkdir(t) }
