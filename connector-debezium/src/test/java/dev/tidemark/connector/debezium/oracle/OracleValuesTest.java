package dev.tidemark.connector.debezium.oracle;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.connector.capture.SourceProblem;
import dev.tidemark.connector.debezium.Samples;
import dev.tidemark.connector.debezium.log.PassThrough;
import dev.tidemark.connector.debezium.table.Mapping;
import dev.tidemark.connector.debezium.table.Table;
import dev.tidemark.connector.debezium.table.TableColumn;
import io.debezium.config.CommonConnectorConfig;
import io.debezium.connector.oracle.OracleConnectorConfig;
import io.debezium.connector.oracle.logminer.parser.LogMinerDmlParser;
import io.debezium.jdbc.JdbcValueConverters;
import io.debezium.relational.Column;
import io.debezium.relational.CustomConverterRegistry;
import io.debezium.relational.TableId;
import io.debezium.relational.TableSchemaBuilder;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From LogMiner's SQL through Debezium's parser and rows, beside what a chunk's query returns. */
class OracleValuesTest {
  private static final OracleConnectorConfig CONFIG =
      OracleEngineTest.config(OracleEngineTest.settings());

  static Stream<Arguments> values() {
    return Stream.of(
        value("NUMBER", 9, 0, "'-999999999'", new BigDecimal("-999999999"), "-999999999"),
        value("NUMBER", 18, 0, "'1000'", new BigDecimal("1E+3"), "1000"),
        value("NUMBER", 8, 2, "'.5'", new BigDecimal("0.5"), "0.50"),
        value(
            "NUMBER",
            null,
            null,
            "'1.0000000000000000000000000000000000E+40'",
            BigDecimal.TEN.pow(40),
            "1" + "0".repeat(40)),
        value("NUMBER", 5, -2, "'1200'", new BigDecimal("1.2E+3"), "1200"),
        value("FLOAT", 126, null, "'-.00125'", new BigDecimal("-0.00125"), "-0.00125"),
        value("BINARY_FLOAT", null, null, "'1.10000002E+000'", 1.1f, "1.1"),
        value("BINARY_DOUBLE", null, null, "'-Inf'", Double.NEGATIVE_INFINITY, "\"-Infinity\""),
        value("BINARY_DOUBLE", null, null, "'Nan'", Double.NaN, "\"NaN\""),
        value("VARCHAR2", null, null, "'it''s, (x) '", "it's, (x) ", "\"it's, (x) \""),
        value("VARCHAR2", null, null, "'HEXTORAW(''41'')'", "HEXTORAW('41')", "\"HEXTORAW('41')\""),
        value(
            "NVARCHAR2",
            null,
            null,
            "UNISTR('\\00FC''\\D83D\\DE00') || UNISTR('\\005C||')",
            "ü'😀\\||",
            "\"ü'😀\\\\||\""),
        value("NCHAR", null, null, "'plain '", "plain ", "\"plain \""),
        value("RAW", null, null, "HEXTORAW('00FF')", new byte[] {0, -1}, "\"\\\\x00ff\""),
        value(
            "DATE",
            null,
            null,
            "TO_DATE('0001-01-01 10:20:30', 'YYYY-MM-DD HH24:MI:SS')",
            "0001-01-01T10:20:30",
            "\"0001-01-01T10:20:30\""),
        value(
            "TIMESTAMP(0)",
            null,
            0,
            "TO_TIMESTAMP('2024-03-31 02:30:00.')",
            "2024-03-31T02:30:00.000000000",
            "\"2024-03-31T02:30:00\""),
        value(
            "TIMESTAMP(9)",
            null,
            9,
            "TO_TIMESTAMP('2024-01-01 00:00:00.000000001')",
            "2024-01-01T00:00:00.000000001",
            "\"2024-01-01T00:00:00.000000001\""),
        value(
            "TIMESTAMP(6) WITH TIME ZONE",
            null,
            6,
            "TO_TIMESTAMP_TZ('2023-12-31 13:00:00.007890000 -11:00')",
            "2024-01-01T00:00:00.007890000",
            "\"2024-01-01T00:00:00.00789+00:00\""),
        value(
            "TIMESTAMP(3) WITH LOCAL TIME ZONE",
            null,
            3,
            "TO_TIMESTAMP_TZ('2024-01-01 00:00:00.500000000')",
            "2024-01-01T00:00:00.500000000",
            "\"2024-01-01T00:00:00.5+00:00\""));
  }

  @ParameterizedTest
  @MethodSource("values")
  void logAndChunkServeTheSame(OracleType type, String redo, Object selected, String json)
      throws SQLException {
    Mapping mapping = type.mapping().orElseThrow();
    String chunk = Samples.chunkText(Samples.parts(mapping), selected);

    assertThat(mapping.spellLogged(logged(redo))).contains(chunk);
    assertThat(Samples.served(mapping, chunk)).isEqualTo(json);
  }

  @Test
  void nullStaysNull() {
    assertThat(logged("NULL")).isNull();
  }

  @Test
  void anyNationalTextSurvives() {
    Random random = new Random(1);
    int[] alphabet = "a'\\|(), $0é日😀".codePoints().toArray();
    for (int round = 0; round < 500; round++) {
      String text =
          random
              .ints(1 + random.nextInt(12), 0, alphabet.length)
              .mapToObj(i -> Character.toString(alphabet[i]))
              .collect(joining());
      String escaped =
          text.chars()
              .mapToObj(unit ->
                  unit > 127 || unit == '\\' ? "\\%04X".formatted(unit) : Character.toString(unit))
              .collect(joining());

      assertThat(RedoText.national(logged("UNISTR('" + escaped.replace("'", "''") + "')")))
          .isEqualTo(text);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-0044-03-15T00:00:00", "0000-01-01T00:00:00", "1500-02-29T00:00:00"})
  void dateOutsideTheCalendarIsRefused(String selected) {
    Table table = Samples.parts(new OracleType("DATE", 7, "", null, null).mapping().orElseThrow());

    assertThatThrownBy(() -> Samples.chunkText(table, selected)).isInstanceOf(SourceProblem.class);
  }

  @ParameterizedTest
  @CsvSource({
    "CLOB, 4000",
    "XMLTYPE, 2000",
    "LONG, 0",
    "VARCHAR2, 32767",
    "RAW, 2001",
    "INTERVAL DAY(2) TO SECOND(6), 11"
  })
  void otherTypesAreNotServed(String name, int bytes) {
    assertThat(new OracleType(name, bytes, "", null, null).mapping()).isEmpty();
  }

  @Test
  void nameThatLogMinerPassesOverIsAnObstacle() {
    List<TableColumn> columns = List.of(Samples.column("É".repeat(16), Mapping.NONE));
    Table table =
        new OracleCatalog().table(Samples.PARTS, Samples.VERSION, columns, Samples.KEYLESS, null);

    assertThat(table.describe(500).obstacle()).contains("30 bytes", "tables.exclude");
    assertThat(table.isStreamedAt(500)).isFalse();
  }

  /** The column has a default, as Debezium's conversions would put that in place of a null. */
  private static String logged(String value) {
    var table =
        io.debezium.relational.Table.editor()
            .tableId(new TableId("PDB", "SHOP", "PARTS"))
            .addColumn(
                Column.editor()
                    .name("V")
                    .type("VARCHAR2")
                    .jdbcType(Types.VARCHAR)
                    .optional(true)
                    .defaultValueExpression("default")
                    .create())
            .create();
    Object[] values =
        new LogMinerDmlParser(CONFIG)
            .parse("insert into \"SHOP\".\"PARTS\"(\"V\") values (" + value + ");", table)
            .getNewValues();
    Struct row =
        new TableSchemaBuilder(
                new JdbcValueConverters(),
                null,
                CONFIG.schemaNameAdjuster(),
                new CustomConverterRegistry(List.of(new PassThrough())),
                CONFIG.getSourceInfoStructMaker().schema(),
                CONFIG.getFieldNamer(),
                false,
                CONFIG.getEventConvertingFailureHandlingMode())
            .create(
                CONFIG.getTopicNamingStrategy(CommonConnectorConfig.TOPIC_NAMING_STRATEGY),
                table,
                null,
                null,
                null)
            .valueFromColumnData(values);
    return (String) row.getWithoutDefault("V");
  }

  private static Arguments value(
      String type, Integer precision, Integer scale, String redo, Object selected, String json) {
    return Arguments.of(
        new OracleType(type, 22, "22 BYTE", precision, scale), redo, selected, json);
  }
}
