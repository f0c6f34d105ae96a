from .core.declarations import (
    CLASSIFIERS as CLASSIFIERS,
    MODELS as MODELS,
    PREPARERS as PREPARERS,
    Declaration as Declaration,
    Handles as Handles,
    Role as Role,
    adapt as adapt,
    lazy_classes as lazy_classes,
)
from .core.display import (
    COLOURS as COLOURS,
    aligned as aligned,
    amount as amount,
    figure as figure,
    p_value as p_value,
    percent as percent,
    printable as printable,
    shortened as shortened,
)
from .core.errors import (
    CapabilityError as CapabilityError,
    DataError as DataError,
    ModelFileError as ModelFileError,
    PukekoError as PukekoError,
    SpecError as SpecError,
    counted as counted,
    listed as listed,
    suggestion as suggestion,
)
from .core.hooks import hookimpl as hookimpl
from .core.monitor import (
    Cancelled as Cancelled,
    Note as Note,
    check_cancelled as check_cancelled,
    monitored as monitored,
    note as note,
    progress as progress,
)
from .core.parameters import Param as Param, with_parameters as with_parameters
from .core.plugin_files import load_plugin as load_plugin
from .core.registry import registry as registry
from .core.storable import storable as storable
from .core.threads import (
    library_threads as library_threads,
    map_columns as map_columns,
    parallel_map as parallel_map,
    threads as threads,
)
from .data.arrays import (
    Array as Array,
    Flags as Flags,
    Floats as Floats,
    Ints as Ints,
    first_largest as first_largest,
    rarest as rarest,
    ratio as ratio,
    row_maxima as row_maxima,
    shares as shares,
    softmax as softmax,
    totals as totals,
)
from .data.column import Column as Column
from .data.costs import (
    Costs as Costs,
    CostsByClass as CostsByClass,
    least_cost_scores as least_cost_scores,
    regrets as regrets,
)
from .data.files import write as write
from .data.frames import moment_text as moment_text
from .data.guesses import check_bad_class as check_bad_class
from .data.labels import number_in as number_in, position as position, unused_name as unused_name
from .data.matrices import Coded as Coded
from .data.reading import Reading as Reading, Sheet as Sheet, Source as Source
from .data.schema import ColumnRole as ColumnRole, Field as Field, Kind as Kind, Schema as Schema
from .data.table import Table as Table
from .evaluation.metric import Metric as Metric, metric_for as metric_for
from .evaluation.outcome import Outcome as Outcome
from .evaluation.running import run_folds as run_folds
from .reports.report import Report as Report
from .roles.building import build as build
from .roles.classifier import Classifier as Classifier, Prediction as Prediction
from .roles.column_filter import (
    NUMBERS as NUMBERS,
    ColumnFilter as ColumnFilter,
    Columns as Columns,
    named_inputs as named_inputs,
)
from .roles.component import DRAWS_ROWS as DRAWS_ROWS, Component as Component
from .roles.encoding import (
    Encoder as Encoder,
    Scale as Scale,
    mean_and_deviation as mean_and_deviation,
)
from .roles.evaluator import Evaluator as Evaluator
from .roles.filter import Filter as Filter
from .roles.holding_out import (
    HeldOut as HeldOut,
    held_out as held_out,
    probability_columns as probability_columns,
)
from .roles.meta_classifier import (
    Base as Base,
    Bases as Bases,
    Ensemble as Ensemble,
    InnerFolds as InnerFolds,
    Members as Members,
    MetaClassifier as MetaClassifier,
)
from .roles.pipeline import steps_of as steps_of
from .roles.regressor import Regressor as Regressor
from .roles.resampler import Resampler as Resampler
from .roles.selector import Selector as Selector
from .roles.splits import (
    Fold as Fold,
    bootstrap_uses as bootstrap_uses,
    folds_from as folds_from,
    inner_folds as inner_folds,
    kin_of as kin_of,
    stratified_folds as stratified_folds,
    stratified_places as stratified_places,
    time_folds as time_folds,
    units_of as units_of,
    unseen_rows as unseen_rows,
)
from .workbench.catalogue import components as components, describe as describe, plugins as plugins
from .workbench.drifting import drift as drift
from .workbench.evaluating import evaluate as evaluate
from .workbench.experimenting import experiment as experiment
from .workbench.exporting import export as export
from .workbench.flows.running import run as run
from .workbench.flows.step import (
    CheckFailed as CheckFailed,
    Context as Context,
    ModelStep as ModelStep,
    Output as Output,
    Step as Step,
    TableStep as TableStep,
)
from .workbench.model_files import load as load, save as save
from .workbench.preparing import select as select, transform as transform
from .workbench.profiling import profile as profile
from .workbench.reading import read as read
from .workbench.reporting import report as report
from .workbench.scaffolding import new_plugin as new_plugin
from .workbench.scoring import predict as predict, predict_into as predict_into
from .workbench.showing import show as show
from .workbench.training import train as train
from .workbench.tree_editor import TreeEditor as TreeEditor
from .workbench.verifying import verify as verify
