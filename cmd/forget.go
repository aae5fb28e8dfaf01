package cmd

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"agent-hud/history/index"
	"agent-hud/session"
	"agent-hud/workspace"
)

func newForgetCommand() *cobra.Command {
	var everything bool
	cmd := &cobra.Command{
		Use:   "forget {DIR | --all}",
		Short: "Remove a project's past sessions, or all, from usage and history",
		Long: "Remove the past sessions of the project in DIR, or of all projects, from usage and history. " +
			"This cannot be undone. The agents' own transcripts stay, and are not counted again.",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := append(args, "")[0]
			if everything != (dir == "") || everything && len(args) > 0 {
				return errors.New("name either a project's directory, such as . for this one, or --all")
			}
			// What has not been read yet would come back.
			sessions, err := pastSessions(cmd.Context())
			if err != nil {
				return err
			}
			match, where := func(*index.Session) bool { return true }, "all projects"
			if !everything {
				project, err := findProject(dir, sessions)
				if err != nil {
					return err
				}
				match, where = func(s *index.Session) bool { return s.Project == project }, session.StripControls(project)
			}
			count := len(slices.DeleteFunc(sessions, func(s *index.Session) bool { return !match(s) }))
			question := fmt.Sprintf("Forget %s of %s? This cannot be undone.", countSessions(count), where)
			if err := confirm(cmd, question); err != nil {
				return err
			}
			if count, err = index.Forget(match); err == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "Forgot %s of %s.\n", countSessions(count), where)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&everything, "all", false, "forget every project")
	cmd.Flags().Bool("yes", false, "do not ask first")
	return cmd
}

// findProject returns the project of some session that dir is, or is in. A directory that does not exist must be the
// project itself, or a slip of the finger would name the repository around it.
func findProject(dir string, sessions []*index.Session) (string, error) {
	path, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	choices := []string{path}
	if resolved, err := workspace.RealPath(path); err == nil && isDir(resolved) {
		choices = append(choices, resolved, index.ProjectOf(resolved))
	}
	for _, project := range choices {
		if slices.ContainsFunc(sessions, func(s *index.Session) bool { return s.Project == project }) {
			return project, nil
		}
	}
	return "", fmt.Errorf("no past session belongs to %s; `agent-hud usage --by project --csv` lists the projects' paths", path)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func countSessions(n int) string {
	if n == 1 {
		return "1 session"
	}
	return fmt.Sprintf("%d sessions", n)
}
