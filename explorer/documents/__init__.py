"""Reports as documents: HTML for pages and files, and Markdown."""
