ARG GO_IMAGE=golang:1.26
# The base needs only cp and cat, and public root certificates if blobs go to S3.
ARG BASE_IMAGE=alpine:3

FROM ${GO_IMAGE} AS build
ENV CGO_ENABLED=0 GOTOOLCHAIN=auto
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -o /out/graphex ./cmd/graphex && mkdir /out/empty

FROM ${BASE_IMAGE}
COPY --from=build /out/graphex /usr/local/bin/graphex
# A new volume takes the owner of the directory that it covers.
COPY --from=build --chown=65532:65532 /out/empty /data
COPY --from=build --chown=65532:65532 /out/empty /invitation
USER 65532:65532
EXPOSE 7420
ENTRYPOINT ["/usr/local/bin/graphex"]
