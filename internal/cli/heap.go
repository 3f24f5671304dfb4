package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// The collector's first run is put off from 4 MB of heap to 16 MB, and then it
// goes on as usual. Most commands end before that, and in a large store the
// runs that they are spared would cost a quarter of their time.
func init() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
