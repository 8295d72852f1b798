use_highway(displaylist)
