import type { KindOptions } from "../options.ts";

export interface ReviewOptions {
  /** Adds attempts on a copy of each task with no defect planted. */
  control?: boolean;
}

export const reviewOptions: KindOptions = {
  list: [
    {
      name: "control",
      help: "add attempts with no defect planted, to see how often one is reported all the same",
      addsArms: true,
    },
  ],
};
