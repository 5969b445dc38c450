package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testbed.Project;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class JavaPageTest {
  @Test
  void eachExampleIsCodeThatTestsRun() throws IOException {
    String tested =
        squeezed(
            read("integration-tests/src/test/java/dev/tidemark/it/JavaClientIT.java")
                + read("examples/src/main/java/dev/tidemark/examples/CheckOrder.java")
                + read("examples/src/test/java/dev/tidemark/examples/ComplianceTest.java"));
    assertThat(new Page("docs/java.md").blocks("java"))
        .allMatch(block -> tested.contains(squeezed(block)));
  }

  private static String read(String path) throws IOException {
    return Files.readString(Project.root().resolve(path));
  }

  private static String squeezed(String code) {
    return code.replaceAll("\\s", "");
  }
}
