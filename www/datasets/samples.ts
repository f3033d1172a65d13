// The built-in real graphs. Each is loaded on demand, and imported like a dropped file.

export interface Sample {
  name: string;
  label: string;
  help: string;
  loadModule: () => Promise<{ file: File }>;
}

export const SAMPLES: Sample[] = [
  {
    name: "karate",
    label: "Karate club",
    help: "Friendships in a club that split in two (Zachary, 1977).",
    loadModule: () => import("./karate"),
  },
  {
    name: "lesmis",
    label: "Les Misérables",
    help: "Characters who share a chapter (Knuth, 1993), in the groups of M. Bostock's D3 example.",
    loadModule: () => import("./lesmis"),
  },
];
