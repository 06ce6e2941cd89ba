package cli

import "github.com/spf13/cobra"

// group is a heading of the help page, with its commands.
type group struct {
	title    string
	commands []*cobra.Command
}

func (a *app) groups() []group {
	return []group{
		{"Ask", []*cobra.Command{
			a.noulCommand(), a.choiceCommand(), a.scoreCommand(), a.askCommand(),
		}},

		{"Lists", []*cobra.Command{
			a.mapCommand(), a.filterCommand(), a.rankCommand(),
		}},

		{skillsGroup, []*cobra.Command{
			a.guardCommand(),
			a.reviewCommand(), a.routeCommand(), a.cannyCommand(), a.curateCommand(),
			a.compactCommand(), a.navigateCommand(), a.walkCommand(), a.arenaCommand(),
		}},

		{"Writing and play", []*cobra.Command{
			a.laughCommand(), a.steerCommand(), a.bisectCommand(), a.physicsCommand(), a.collideCommand(), a.chatCommand(),
		}},

		{"Servers", []*cobra.Command{a.uiCommand(), a.mcpCommand(), a.serveCommand()}},

		{"Trust", []*cobra.Command{
			a.ledgerCommand(), a.labelCommand(), a.gradeCommand(), a.learnCommand(), a.topCommand(), a.evalCommand(),
		}},

		{"Set-up", []*cobra.Command{
			a.loginCommand(), a.logoutCommand(), a.enableCommand(), a.disableCommand(), a.modelsCommand(), a.doctorCommand(), a.completionCommand(), a.demoCommand(),
		}},
	}
}

const skillsGroup = "Agent skills"
