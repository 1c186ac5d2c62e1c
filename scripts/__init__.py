"""Commands that rebuild the files which the package ships."""
