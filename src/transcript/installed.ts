/** The logs, or folders of logs, that the installed CLIs keep of their sessions in `folder`. */
export function findInstalledSessions(_folder: string, _env: NodeJS.ProcessEnv): string[] {
  return [];
}
