// The yardstick for the hook: what any Go program costs to start.
package main

func main() {}
