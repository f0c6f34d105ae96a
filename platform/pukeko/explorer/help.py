"""The help screen's text."""

from pukeko.reports.document import Block, Grid, Heading, Paragraph

HELP: list[Block] = [
    Paragraph(
        "Open a file, go to Classify, pick a model and run it. Run another, and Compare tells "
        "whether they really differ. Tab moves between controls, and the mouse works everywhere."
    ),
    Heading("Tabs"),
    Grid(
        [],
        [
            ["F2 Data", "rows and columns; the target, roles and types"],
            ["F3 Prepare", "filters and resamplers, refitted in every fold"],
            ["F4 Classify", "evaluate a model, save it, score a file"],
            ["F5 Tree", "grow a tree by hand"],
            ["F6 Select", "choose columns"],
            ["F7 Compare", "all runs, with paired tests and a report"],
        ],
        "<",
    ),
    Heading("Keys"),
    Grid(
        [],
        [
            ["1 to 6", "the tabs too, when you are not typing"],
            ["ctrl+r", "run"],
            ["escape", "stop the work, or leave a box or a zoomed view"],
            ["ctrl+o", "open data or a workspace"],
            ["ctrl+s", "save the workspace"],
            ["ctrl+y", "copy this tab's result as a command"],
            ["ctrl+g", "save this tab's result as a flow"],
            ["z", "zoom in on the plot or table that has the focus"],
            ["ctrl+t", "light or dark"],
            ["ctrl+p", "all commands"],
            ["ctrl+q", "quit"],
        ],
        "<",
    ),
    Paragraph("The footer shows the keys of the tab that you are on."),
]
