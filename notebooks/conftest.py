"""On a new machine Matplotlib announces that it is listing the fonts. Do that here, not in a compared cell."""

import matplotlib.font_manager  # noqa: F401
