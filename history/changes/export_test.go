package changes

const MaxComparedFiles = maxComparedFiles

var ReadSources = (*Set).readSources
