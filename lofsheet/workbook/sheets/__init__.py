"""Where each step sits on its sheet, and how the sheet is dressed."""
