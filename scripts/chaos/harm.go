package main

import (
	"context"
	"errors"
	"log"
	"time"

	"golang.org/x/sync/errgroup"
)

// harm is a way to disturb a container, and to undo that. Each gives the arguments of some docker commands.
type harm struct {
	name          string
	inflict, heal func(*container) [][]string
}

var harms = []harm{
	{"kill -9", verb("kill"), verb("start")},
	{"freeze", verb("pause"), verb("unpause")},
	{"partition", disconnect, connect},
	{"restart", verb("stop"), verb("start")},
}

func verb(name string) func(*container) [][]string {
	return func(c *container) [][]string { return [][]string{{name, c.id}} }
}

func disconnect(c *container) (commands [][]string) {
	for _, network := range c.networks {
		commands = append(commands, []string{"network", "disconnect", network, c.id})
	}
	return commands
}

// connect may give the container another address.
func connect(c *container) (commands [][]string) {
	for _, network := range c.networks {
		commands = append(commands, []string{"network", "connect", "--alias", c.service, network, c.id})
	}
	return commands
}

// blow is a harm done to one container.
type blow struct {
	harm
	victim *container
}

// strike keeps some containers harmed while during runs. It heals them even if the script is interrupted.
func strike(ctx context.Context, blows []blow, during func() error) error {
	ctx = context.WithoutCancel(ctx)
	err := atOnce(ctx, blows, func(b blow) [][]string { return b.inflict(b.victim) })
	if err == nil {
		err = during()
	}
	return errors.Join(err, atOnce(ctx, blows, func(b blow) [][]string { return b.heal(b.victim) }))
}

func atOnce(ctx context.Context, blows []blow, commands func(blow) [][]string) error {
	var group errgroup.Group
	for _, b := range blows {
		group.Go(func() error {
			for _, args := range commands(b) {
				if err := insist(ctx, args); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// insist repeats a command. Docker refuses some while it restarts a container of its own accord, and the kernel can
// fail to freeze one that is being throttled.
func insist(ctx context.Context, args []string) (err error) {
	const tries = 30
	for range tries {
		if _, err = docker(ctx, args...); err == nil {
			return nil
		}
		log.Printf("trying again: %v", err)
		sleep(ctx, time.Second)
	}
	return err
}
