package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testbed.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** A page of the manual, for the tests that run its examples. */
record Page(String path) {
  List<String> blocks(String language) throws IOException {
    List<String> blocks =
        Pattern.compile("(?s)```" + language + "\n(.*?)```")
            .matcher(Files.readString(Project.root().resolve(path)))
            .results()
            .map(block -> block.group(1))
            .toList();
    assertThat(blocks).as("%s in %s", language, path).isNotEmpty();
    return blocks;
  }

  /** Without their comments. */
  List<String> commands() throws IOException {
    return blocks("sh").stream()
        .flatMap(block -> block.replace("\\\n", "").lines())
        .map(line -> line.replaceFirst("\\s+# .*", ""))
        .toList();
  }
}
