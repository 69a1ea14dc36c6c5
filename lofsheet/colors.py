"""The colors of workbooks and plots. They are from Okabe and Ito's color-blind-safe set, and never the only cue."""

NAVY, BLUE, SKY, ORANGE, RED, GREEN = "#1F3A5F", "#0072B2", "#56B4E9", "#E69F00", "#D52B00", "#009E73"
GREY, RULE = "#5F6B76", "#D0D5DA"
PALE_BLUE, PALE_GREY, PALE_RED, PALE_YELLOW = "#D6EAF8", "#ECEFF1", "#FBE3D8", "#FFF9DB"
