package main

import (
	"io"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/graphex/graphex/shared/jsonform"
)

func addJSONFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print the result as one JSON object")
}

func printJSON(w io.Writer, message proto.Message) error {
	_, err := w.Write(jsonform.Of(message).Text())
	return err
}
