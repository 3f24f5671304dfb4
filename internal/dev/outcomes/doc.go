// Package outcomes holds one test: that each verdict, status and exported
// error of the module is one that some test expects. See docs/testing.md.
package outcomes
