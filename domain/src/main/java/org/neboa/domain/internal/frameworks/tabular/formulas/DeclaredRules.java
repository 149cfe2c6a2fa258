package org.neboa.domain.internal.frameworks.tabular.formulas;

import com.ezylang.evalex.Expression;
import com.ezylang.evalex.config.ExpressionConfiguration;
import com.ezylang.evalex.config.FunctionDictionaryIfc;
import com.ezylang.evalex.config.MapBasedFunctionDictionary;
import com.ezylang.evalex.functions.basic.MaxFunction;
import com.ezylang.evalex.parser.ASTNode;
import com.ezylang.evalex.parser.ParseException;
import com.ezylang.evalex.parser.Token;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.domain.internal.frameworks.tabular.columns.ColumnCodec;
import org.neboa.domain.internal.frameworks.tabular.rules.Equation;
import org.neboa.domain.internal.frameworks.tabular.rules.Formula;
import org.neboa.domain.internal.frameworks.tabular.rules.Inequality;
import org.neboa.domain.internal.frameworks.tabular.rules.Operation;
import org.neboa.domain.internal.frameworks.tabular.rules.Rule;
import org.neboa.domain.internal.frameworks.tabular.rules.Term;

/** Reads the rules that a user gives, such as {@code bmi = weight / (height / 100) ^ 2}. */
public final class DeclaredRules {
  private static final Map<String, Operation> OPERATIONS =
      Arrays.stream(Operation.values())
          .collect(ImmutableMap.toImmutableMap(Operation::toString, each -> each));

  private final Table rows;
  private final String text;

  private DeclaredRules(Table rows, String text) {
    this.rows = rows;
    this.text = text;
  }

  /** The rules have semicolons between. A note counts the rows that break one. */
  public static List<Rule> parse(String all, Table rows, Progress progress) {
    List<Rule> rules = new ArrayList<>();
    MutableGraph<Integer> terms = GraphBuilder.directed().allowsSelfLoops(true).build();
    for (String text : all.split(";", -1)) {
      DeclaredRules own = new DeclaredRules(rows, text.strip());
      rules.add(own.rule(progress));
      if (Iterables.getLast(rules) instanceof Equation equation) {
        equation.formula().columns().forEach(term -> terms.putEdge(term, equation.column()));
      }
      if (Graphs.hasCycle(terms)) {
        throw own.refusal("it works a column out from itself");
      }
    }
    return rules;
  }

  private Rule rule(Progress progress) {
    ASTNode root = tree();
    String sign = root.getToken().getValue();
    if (!List.of("=", "==", "<", "<=", ">", ">=").contains(sign)) {
      throw refusal("it needs one of =, <, <=, > and >=");
    }
    boolean isTurned =
        sign.startsWith(">") || (sign.startsWith("=") && columnAt(root.getParameters().get(0)) < 0);
    ASTNode first = root.getParameters().get(isTurned ? 1 : 0);
    Formula second = formula(root.getParameters().get(isTurned ? 0 : 1));
    Formula checked = formula(first);
    Rule rule =
        sign.startsWith("=")
            ? equation(columnAt(first), second)
            : new Inequality(checked, second, sign.length() == 1, true);
    if (rule.columns().isEmpty()) {
      throw refusal("it names no column");
    }
    long breaks = IntStream.range(0, rows.rows()).filter(r -> rule.isBrokenBy(rows.row(r))).count();
    if (breaks == rows.rows()) {
      throw refusal("every row breaks it");
    }
    if (breaks > 0) {
      progress.note(
          "The rule %s is broken in %s. Samples obey it all the same."
              .formatted(Messages.quoted(text), Messages.count(breaks, "row")));
    }
    return rule instanceof Inequality own
        ? new Inequality(own.smaller(), own.larger(), own.strict(), breaks == 0)
        : rule;
  }

  private Equation equation(int column, Formula days) {
    if (column < 0) {
      throw refusal("one side of an equation must be a column by itself");
    }
    Formula formula = ticks(column) > 1 ? days.then(Operation.TIMES, ticks(column)) : days;
    double slack = FormulaSearch.slack(ColumnCodec.rounding(rows, column), 0);
    Equation counted = FormulaSearch.counted(rows, Formula.cell(column), formula, slack);
    return new Equation(counted.cell(), formula, slack, counted.share(), true);
  }

  /** Names may hold spaces and signs, so each gives way to its index before the text is parsed. */
  private ASTNode tree() {
    List<String> names = rows.schema().names();
    String any =
        names.stream()
            .sorted(Comparator.comparingInt(name -> -name.length()))
            .map(Pattern::quote)
            .collect(Collectors.joining("|"));
    String indexed =
        Pattern.compile("(?U)(?<![\\w.])(" + any + ")(?![\\w.(])")
            .matcher(text)
            .replaceAll(name -> "_" + names.indexOf(name.group()));
    // Nothing is evaluated, so any function that takes any number of operands will do for ours.
    FunctionDictionaryIfc functions = new MapBasedFunctionDictionary();
    OPERATIONS.keySet().forEach(name -> functions.addFunction(name, new MaxFunction()));
    try {
      return new Expression(
              indexed, ExpressionConfiguration.builder().functionDictionary(functions).build())
          .getAbstractSyntaxTree();
    } catch (ParseException malformed) {
      throw refusal(Messages.quoted(String.valueOf(malformed.getMessage())));
    }
  }

  private Formula formula(ASTNode node) {
    String value = node.getToken().getValue();
    List<ASTNode> operands = node.getParameters();
    if (node.getToken().getType() == Token.TokenType.NUMBER_LITERAL) {
      return Formula.number(Double.parseDouble(value));
    }
    if (operands.isEmpty()) {
      return cell(columnAt(node) < 0 ? rows.schema().indexOf(value) : columnAt(node));
    }
    Operation operation = OPERATIONS.get(value.toLowerCase(Locale.ROOT));
    if (operation == Operation.MINUS && operands.size() == 1) {
      return Formula.number(0).then(operation, formula(operands.get(0)));
    }
    if (operation == null
        || operation == Operation.DAYS
        || operands.size() != (operation.isUnary() ? 1 : 2)) {
      throw refusal(Messages.quoted(value) + " cannot be used like that");
    }
    if (operation.isPartOfATime()) {
      int time = columnAt(operands.get(0));
      if (time < 0 || ticks(time) == 0) {
        throw refusal(operation + " takes a column of times");
      }
      return Formula.cell(time).then(operation, ticks(time));
    }
    return formula(operands.get(0))
        .then(operation, operation.isUnary() ? Formula.number(0) : formula(operands.get(1)));
  }

  /** A time counts in days. */
  private Formula cell(int index) {
    Column column = rows.schema().columns().get(index);
    if (!column.isNumeric() && !column.isBoolean()) {
      throw refusal("the column " + Messages.quoted(column.name()) + " has labels");
    }
    Formula cell = Term.of(rows, index).formula();
    return ticks(index) > 1 ? cell.then(Operation.DAYS, ticks(index)) : cell;
  }

  /** -1 unless the node is a column by itself. */
  private int columnAt(ASTNode node) {
    return IntStream.range(0, rows.width())
        .filter(i -> node.getToken().getValue().equals("_" + i))
        .findAny()
        .orElse(-1);
  }

  private double ticks(int column) {
    return Term.ticksPerDay(rows.schema().columns().get(column));
  }

  private InputException refusal(String reason) {
    return new InputException("the rule " + Messages.quoted(text) + " cannot be used: " + reason);
  }
}
