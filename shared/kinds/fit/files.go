package fit

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/fitreport"
	"github.com/graphex/graphex/shared/space"
	"github.com/graphex/graphex/shared/table"
)

const nodesFile, drawsFile = "nodes.csv", "draws.csv"

func writeNodes(ctx context.Context, store blob.Store, f fitreport.Finished) (*pb.File, error) {
	header := "id,weight,weight_q025,weight_q975"
	if f.Latent() {
		header += locationColumns(f.Graph.Geometry) + ",location_error"
	}
	return writeFile(ctx, store, nodesFile, header, len(f.IDs), func(row []byte, node int) []byte {
		const digits = 6
		row, weight := table.AppendField(row, f.IDs[node]), &f.Weights[node]
		for _, value := range []float64{weight.Mean(), weight.Quantile(0.025), weight.Quantile(0.975)} {
			row = strconv.AppendFloat(append(row, ','), value, 'g', digits, 64)
		}
		if f.Latent() {
			row = appendLocation(row, f.Graph.Geometry, f.Positions[node])
			row = strconv.AppendFloat(append(row, ','), f.Spreads[node], 'g', digits, 64)
		}
		return row
	})
}

func locationColumns(geometry space.Geometry) string {
	if geometry.Sphere {
		return ",latitude,longitude"
	}
	return ",x,y,z"[:2*geometry.Dim]
}

func appendLocation(row []byte, geometry space.Geometry, location space.Point) []byte {
	coordinates := location[:geometry.Dim]
	if geometry.Sphere {
		latitude, longitude := space.ToDegrees(location)
		coordinates = []float64{latitude, longitude}
	}
	for _, x := range coordinates {
		row = strconv.AppendFloat(append(row, ','), x, 'g', -1, 64)
	}
	return row
}

func writeDraws(ctx context.Context, store blob.Store, quantities []quantity) (*pb.File, error) {
	header := []string{".chain", ".iteration", ".draw"}
	for _, q := range quantities {
		header = append(header, q.name)
	}
	chains, draws := len(quantities[0].chains), len(quantities[0].chains[0])
	return writeFile(ctx, store, drawsFile, strings.Join(header, ","), chains*draws, func(row []byte, draw int) []byte {
		chain, iteration := draw/draws, draw%draws
		row = fmt.Appendf(row, "%d,%d,%d", chain+1, iteration+1, draw+1)
		for _, q := range quantities {
			row = strconv.AppendFloat(append(row, ','), q.chains[chain][iteration], 'g', -1, 64)
		}
		return row
	})
}

func writeFile(
	ctx context.Context, store blob.Store, name, header string, rows int, appendRow func(row []byte, index int) []byte,
) (*pb.File, error) {
	content, err := store.Put(ctx, func(w io.Writer) error {
		buffer := bufio.NewWriterSize(w, 1<<16) // It keeps its first error for Flush.
		_, _ = buffer.WriteString(header + "\n")
		for index := range rows {
			_, _ = buffer.Write(append(appendRow(buffer.AvailableBuffer(), index), '\n'))
		}
		return buffer.Flush()
	})
	return &pb.File{Name: name, Parts: []*pb.Blob{content}}, err
}
