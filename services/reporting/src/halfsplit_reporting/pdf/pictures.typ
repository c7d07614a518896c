// A page for each picture, of its own size.
#set page(width: auto, height: auto, margin: 0pt)
#for svg in json(bytes(sys.inputs.report)) { page(image(bytes(svg), format: "svg")) }
