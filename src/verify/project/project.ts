/** How a project starts, as the tracers are told. Paths are from the workspace. */
export interface Project {
  /** Variables for every run: those of `.env.example` and of `overclaim.verify.yaml`. */
  env: Record<string, string>;
  /** The `app` of `overclaim.verify.yaml`: a file or a module, then optionally `:name` or `:factory()`. */
  app?: string;
  /** Files that seem to create a web application or a command, likeliest first. */
  appFiles: string[];
  /** The folder of the Python sub-project that holds the target, such as `backend`. Otherwise ".". */
  home: string;
  django?: {
    /** The name of a module. */
    settings: string;
    /** Start from the project's own SQLite files, since a setup command may have filled them. */
    keepsData?: boolean;
  };
}
