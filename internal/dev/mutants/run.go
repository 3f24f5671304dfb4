package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
)

var errSurvived = errors.New("the test passes with the edit")

// run tries each row on the module at root, prints its fate, and fails unless
// every one is killed.
func run(ctx context.Context, w io.Writer, root string, rows []row) error {
	if len(rows) == 0 {
		return errors.New("no row is selected")
	}
	named := map[string][]string{}
	for _, r := range rows {
		named[r.test.dir] = append(named[r.test.dir], r.test.name)
	}
	baselines := map[string]testRun{}
	var survivors, broken int
	for _, r := range rows {
		baseline, known := baselines[r.test.dir]
		if !known {
			baseline = goTest(ctx, root, "", r.test.dir, named[r.test.dir]...)
			baselines[r.test.dir] = baseline
		}
		switch err := r.try(ctx, root, baseline); {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil:
			fmt.Fprintf(w, "killed    %s\n", r.guarantee)
		case errors.Is(err, errSurvived):
			survivors++
			fmt.Fprintf(w, "SURVIVED  %s\n          %s: %s passes with the edit\n", r.guarantee, r.at, r.test)
		default:
			broken++
			fmt.Fprintf(w, "ERROR     %s\n          %s: %v\n", r.guarantee, r.at, err)
		}
	}
	fmt.Fprintf(w, "%d of %d mutants killed\n", len(rows)-survivors-broken, len(rows))
	if survivors+broken > 0 {
		return fmt.Errorf("survivors: %d; rows that could not be judged: %d", survivors, broken)
	}
	return nil
}

// try returns nil only if the row's test passed in the baseline and fails with
// the edit. A test that is skipped, or never reports, has done neither.
func (r row) try(ctx context.Context, root string, baseline testRun) error {
	edited, err := r.apply(root)
	if err != nil {
		return err
	}
	if baseline.results[r.test.name] != "pass" {
		return fmt.Errorf("%s does not pass without the edit:\n%s", r.test, baseline.output)
	}
	scratch, err := os.MkdirTemp("", "oath-mutant-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	files := map[string][]byte{r.file: []byte(edited)}
	if path.Ext(r.file) == ".oath" {
		files, err = compileModel(ctx, root, scratch, r.file, edited)
		if err != nil {
			return err
		}
	}
	overlay, err := writeOverlay(root, scratch, files)
	if err != nil {
		return err
	}
	switch mutant := goTest(ctx, root, overlay, r.test.dir, r.test.name); mutant.results[r.test.name] {
	case "fail":
		return nil
	case "pass":
		return errSurvived
	default:
		return fmt.Errorf("%s neither passes nor fails with the edit:\n%s", r.test, mutant.output)
	}
}

// writeOverlay returns a file for the go command's -overlay flag, by which some
// files of the module have other content.
func writeOverlay(root, scratch string, files map[string][]byte) (string, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return "", err
	}
	standIns := map[string]string{}
	for file, content := range files {
		standIn := filepath.Join(scratch, fmt.Sprint("edited-", len(standIns)))
		if err := os.WriteFile(standIn, content, 0o666); err != nil {
			return "", err
		}
		standIns[filepath.Join(root, file)] = standIn
	}
	overlay := filepath.Join(scratch, "overlay.json")
	mapping, err := json.Marshal(map[string]map[string]string{"Replace": standIns})
	return overlay, errors.Join(err, os.WriteFile(overlay, mapping, 0o666))
}
