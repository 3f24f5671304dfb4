package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory. The collector counts it as
// live, and so lets that much more be allocated between its runs.
//
//lint:ignore U1000 it only has to exist
var ballast []byte

// The collector's first run is put off from 4 MB of heap to 16 MB. Most
// commands end before that, and in a large store the runs that they are spared
// would cost a quarter of their time. One that goes on, such as mutate, makes
// garbage fast while it holds little, and gets the ballast.
func init() {
	if os.Getenv("GOGC") != "" {
		return
	}
	runtime.AddCleanup(new(*byte), func(percent int) {
		ballast = make([]byte, 32<<20)
		debug.SetGCPercent(percent)
	}, debug.SetGCPercent(400))
}
