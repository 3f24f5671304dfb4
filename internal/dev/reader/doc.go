// Package reader holds reader.py, a second reader of stores that shares no code
// with the kernel, and the tests that run it. See docs/testing.md.
package reader
