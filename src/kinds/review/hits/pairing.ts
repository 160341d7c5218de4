/** Kuhn's augmenting paths. `options` holds each defect's findings; the result maps a finding to its defect. */
export function maximumMatching(options: number[][]): Map<number, number> {
  const defectByFinding = new Map<number, number>();
  const assign = (defect: number, tried: Set<number>): boolean => {
    const wanted = options[defect] ?? [];
    const taken =
      wanted.find((finding) => !defectByFinding.has(finding)) ??
      wanted.find((finding) => !tried.has(finding) && assign(defectByFinding.get(finding) ?? -1, tried.add(finding)));
    if (taken !== undefined) defectByFinding.set(taken, defect);
    return taken !== undefined;
  };
  for (const defect of options.keys()) assign(defect, new Set());
  return defectByFinding;
}
