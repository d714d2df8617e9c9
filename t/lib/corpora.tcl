# Making and inspecting small corpora.

# Writes pairs of a file's name and its contents into a folder, and returns its name.
proc folder {name args} {
    foreach {file contents} $args {writeFile $name/$file $contents}
    return $name
}

# For each utterance, its id and these settings.
proc rows {corpus args} {
    lmap id [$corpus ids] {list $id {*}[lmap setting $args {$corpus item $id configure $setting}]}
}
