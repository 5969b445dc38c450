package dev.tidemark.materializer.embed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tidemark.client.Column;
import dev.tidemark.client.ColumnType;
import dev.tidemark.client.Query;
import dev.tidemark.client.Replica;
import dev.tidemark.client.Table;
import dev.tidemark.client.TableDescription.ForeignKey;
import dev.tidemark.client.TidemarkException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileReplicaTest {
  private record Item(int id, String name, BigDecimal unitPrice, LocalDate due) {}

  private static final String HEADER = "id,name,unit_price,due\n";
  private static final Column<Item, Integer> ID = new Column<>("id", ColumnType.INT, false);
  private static final Table<Item> ITEMS =
      new Table<>(
          "public",
          "items",
          List.of(
              ID,
              new Column<>("name", ColumnType.TEXT, true),
              new Column<>("unit_price", ColumnType.DECIMAL, false, 2, List.of()),
              new Column<>("due", ColumnType.DATE, true)),
          List.of(ID),
          List.of(),
          List.of(),
          v -> new Item((Integer) v[0], (String) v[1], (BigDecimal) v[2], (LocalDate) v[3]));
  private static final Table<Integer> SALES =
      new Table<>(
          "shop",
          "sales",
          List.of(new Column<>("item", ColumnType.INT, false)),
          List.of(),
          List.of(),
          List.of(new ForeignKey("sold", List.of("item"), "public.items", List.of("id"))),
          v -> (Integer) v[0]);
  private static final List<Item> TWO =
      List.of(
          new Item(1, "Zoë, Ltd", new BigDecimal("1.50"), LocalDate.of(2024, 1, 2)),
          new Item(2, null, new BigDecimal("-3.00"), null));

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        HEADER + "2,,-3,\n1,\"Zoë, Ltd\",1.5,2024-01-02",
        "\uFEFFid;name;unit_price;due\r\n1;Zoë, Ltd;1.50;2024-01-02\r\n2;;-3;\r\n;;;\r\n",
        """
        Items, by id

        Due\tID\tName\tUnit Price\tremark
        2024-01-02 00:00:00\t1.0\tZoë, Ltd\t15e-1\tx

        \t2\t\t-3\t
        """,
        "id, name, unit_price, due,\n1, \"Zoë, Ltd\", 1.5, 2024-01-02,\n2, , -3, ,\n"
      })
  void csvIsReadAsSpreadsheetsWriteIt(String text) throws IOException {
    assertThat(items("items.csv", text)).isEqualTo(TWO);
  }

  @ParameterizedTest
  @ValueSource(strings = {"[%s, %s]", "%s\n%s\n", "// by hand\n[%s, %s,]"})
  void jsonIsAnArrayOrLines(String form) throws IOException {
    String text =
        form.formatted(
            "{\"id\":1,\"name\":\"Zoë, Ltd\",\"unit_price\":\"1.5\",\"due\":\"2024-01-02\"}",
            "{\"id\":2,\"unit_price\":-3}");
    assertThat(items(form.contains("[") ? "items.json" : "items.ndjson", text)).isEqualTo(TWO);
  }

  @Test
  void quotesTellEmptyTextFromNull() throws IOException {
    assertThat(items("items.csv", HEADER + "1,\"\",\"0\",\n\"2\",,0,\n3, a ,0,"))
        .extracting(Item::name)
        .containsExactly("", null, " a ");
  }

  @Test
  void spacesAroundTheNamesMeanThatTextIsPaddedToo() throws IOException {
    assertThat(items("items.csv", "id | name | unit_price\n1  | a b  | 0\n2  |      | 0"))
        .extracting(Item::name)
        .containsExactly("a b", null);
  }

  static List<Arguments> faults() {
    return List.of(
        arguments(
            HEADER + "1,\"a\nb\",1,\n\n2,b,1,1/2/2024", "line 5: column 'due' cannot hold '1/2"),
        arguments(HEADER + "1,a,1.005,", "line 2: column 'unit_price' cannot hold '1.005'"),
        arguments(HEADER + "1.000,a,1,", "line 2: column 'id' cannot hold '1.000'"),
        arguments(HEADER + "3000000000,a,1,", "to 2147483647"),
        arguments(HEADER + "1,a,,", "line 2: column 'unit_price' has no value"),
        arguments(HEADER + "1,a,1,\n01,b,1,", "line 3: line 2 has id '1' too"),
        arguments(HEADER + "1,a,1", "line 2: the row ends after 3 of 4 cells"),
        arguments(HEADER + "1,a,1,,5", "line 2: '5' stands under no name"),
        arguments(HEADER + "1,a,1,\n2,\"a,1,\n3,b,1,", "line 3: Missing closing quote"),
        arguments("id,nmae,unit_price,due\n", "[name] are missing, and [nmae] are not"),
        arguments("id,ID,unit_price\n", "column 'id' is given twice"),
        arguments("\"id\",\"name\",\"unit_price\"\n\"1\",\"\",\"1\"", "may mean null or empty"),
        arguments("1,a,1,\n", "Start it with the line: id,name,unit_price,due"),
        arguments(
            "[\n{\"id\":1,\"unit_price\":[1]}]", "line 2: column 'unit_price' cannot hold [1]"),
        arguments("[{\"id\":1,\"unit_price\":1},\n", "line 2: Unexpected end-of-input"),
        arguments("[[1]]", "'[' stands where a row should"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void aFaultNamesItsPlace(String text, String message) {
    String file = text.startsWith("[") ? "items.json" : "items.csv";
    assertThatThrownBy(() -> items(file, text))
        .isInstanceOf(TidemarkException.class)
        .hasMessageContainingAll(file, message);
  }

  @Test
  void aMissingFileOrAnotherEncodingIsRefused() throws IOException {
    assertThatThrownBy(() -> items("item.csv", HEADER)).hasMessageContaining("Add items.csv");
    Files.writeString(directory.resolve("items.csv"), HEADER + "1,Zoë Ltd,1,", ISO_8859_1);
    assertThatThrownBy(() -> FileReplica.of(directory, List.of(ITEMS)))
        .hasMessageContaining("Save it as UTF-8");
  }

  @Test
  @Timeout(20)
  void theWholeApiAnswers() throws IOException {
    Files.writeString(directory.resolve("items.csv"), HEADER + "1,a,1,\n2,b,2,\n3,c,3,");
    Files.writeString(directory.resolve("shop.sales.csv"), "item\n2\n2\n3\n");
    try (Replica replica = FileReplica.of(directory, List.of(ITEMS, SALES))) {
      String sold =
          replica.readAfter(
              "5/16B3748",
              view -> view.json("items?select=id,sales(item)&order=id.desc&id=lt.3").toString());
      assertThat(sold)
          .isEqualTo("[{\"id\":2,\"sales\":[{\"item\":2},{\"item\":2}]},{\"id\":1,\"sales\":[]}]");
      Query<Integer> sales = SALES.all();
      Map<String, Integer> watched = new HashMap<>();
      replica.watch(sales, commit -> commit.applyTo(sales, watched)).ready().join();
      assertThat(watched.values()).containsExactlyInAnyOrder(2, 2, 3);
    }
  }

  private List<Item> items(String file, String text) throws IOException {
    Files.writeString(directory.resolve(file), text);
    try (Replica replica = FileReplica.of(directory, List.of(ITEMS))) {
      return replica.read(view -> view.list(ITEMS.all()));
    }
  }
}
