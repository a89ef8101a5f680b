package main

import (
	"strings"

	"github.com/spf13/cobra"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
)

// addMethodFlags returns the function that copies the flags into spec once they are parsed.
func addMethodFlags(cmd *cobra.Command, spec *pb.FitSpec) func() error {
	flags := cmd.Flags()
	method := flags.String("method", "collapsed", "collapsed, or finite for the thesis's slower approximation")
	atoms := flags.Int32("atoms", 0, "with --method finite, the number of atoms `L` (default: ten times the nodes)")
	update := flags.String("update", "gibbs", "with --method finite, how weights move: gibbs or hmc")
	return func() error {
		spec.Atoms = ifGiven(cmd, "atoms", atoms)
		if spec.Method = pb.Method(pb.Method_value["METHOD_"+strings.ToUpper(*method)]); spec.GetMethod() == 0 {
			return fault.BadInput("--method is %q: give collapsed or finite", *method)
		}
		if spec.Update = pb.Update(pb.Update_value["UPDATE_"+strings.ToUpper(*update)]); spec.GetUpdate() == 0 {
			return fault.BadInput("--update is %q: give gibbs or hmc", *update)
		}
		if spec.GetMethod() != pb.Method_METHOD_FINITE && !flags.Changed("update") {
			spec.Update = pb.Update_UPDATE_UNSPECIFIED
		}
		return nil
	}
}
