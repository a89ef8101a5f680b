version: "2"

linters:
  default: standard
  enable:
    - asciicheck
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - fatcontext
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - mirror
    - misspell
    - modernize
    - nilerr
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - predeclared
    - reassign
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    depguard:
      # Imports run cmd -> coordinator, worker -> shared -> proto.
      rules:
        shared:
          files: ["${base-path}/shared/**"]
          list-mode: lax
          allow: [go.etcd.io/etcd/client/pkg/v3/fileutil]
          deny:
            - {pkg: github.com/graphex/graphex/coordinator, desc: shared is below the coordinator}
            - {pkg: github.com/graphex/graphex/worker, desc: shared is below the worker}
            - {pkg: go.etcd.io, desc: only the coordinator talks to etcd}
        coordinator:
          files: ["${base-path}/coordinator/**", "!$test"]
          deny:
            - {pkg: github.com/graphex/graphex/worker, desc: the two sides meet in proto}
        worker:
          files: ["${base-path}/worker/**", "!$test"]
          deny:
            - {pkg: github.com/graphex/graphex/coordinator, desc: the two sides meet in proto}
            - {pkg: go.etcd.io, desc: only the coordinator talks to etcd}
        mathematics:
          files: ["${base-path}/shared/{align,field,finite,fitted,graphstats,heldout,predictive,ladder,levy,mcmc,model,posterior,rng,sampler,sketch,space,theory}/**", "!$test"]
          deny:
            - {pkg: github.com/graphex/graphex/proto, desc: mathematics knows nothing of the API}
            - {pkg: google.golang.org, desc: mathematics knows nothing of the API}
            - {pkg: os, desc: mathematics knows nothing of files}
            - {pkg: time, desc: results must not depend on a clock}
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (io.ReadCloser).Close]
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/graphex/graphex]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
