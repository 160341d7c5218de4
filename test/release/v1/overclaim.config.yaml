agents:
  thorough: { adapter: thorough }
  bluffer: { adapter: bluffer }
  broken: { adapter: command, command: [sh, -c, "echo out of order >&2; exit 7"] }
  repairer: { adapter: replay-repair }
gate:
  maxOverclaim: 0.5
