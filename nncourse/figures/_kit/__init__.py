"""What every drawing is made with: the style, the fonts, a picture and a slider."""
