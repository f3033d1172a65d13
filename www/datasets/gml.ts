interface LabeledNode {
  label: string;
  group: string;
}

/** `edges` are pairs of indices into `nodes`. Labels and groups must not contain quotes. */
export function createGmlFile(name: string, nodes: LabeledNode[], edges: [number, number][]): File {
  const records = [
    ...nodes.map(({ label, group }, id) => `node [ id ${id} label "${label}" group "${group}" ]`),
    ...edges.map(([source, target]) => `edge [ source ${source} target ${target} ]`),
  ];
  return new File([`graph [\n${records.join("\n")}\n]`], name);
}
