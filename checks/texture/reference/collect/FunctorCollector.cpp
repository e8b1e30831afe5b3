#include "checks/texture/reference/collect/FunctorCollector.h"

namespace clang::tidy::cuda::texture {
namespace {

const CXXRecordDecl *classBehind(QualType Type) {
  if (Type.isNull() || Type->isDependentType())
    return nullptr;
  while (!Type->getPointeeType().isNull() || Type->isArrayType())
    Type = Type->isArrayType() ? Type->getAsArrayTypeUnsafe()->getElementType()
                               : Type->getPointeeType();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class ? Class->getDefinition() : nullptr;
}

const CXXRecordDecl *asWritten(const CXXRecordDecl &Class) {
  const CXXRecordDecl *Pattern = Class.getTemplateInstantiationPattern();
  return Pattern ? Pattern : &Class;
}

/// The functions that read a texture, or call one that does.
llvm::StringSet<> findReaders(const UnitFacts &Facts) {
  llvm::StringSet<> Readers;
  for (const Function &One : Facts.Functions)
    if (!One.Reads.empty())
      Readers.insert(One.Id);
  for (bool HasGrown = !Readers.empty(); std::exchange(HasGrown, false);)
    for (const Call &One : Facts.Calls)
      HasGrown |=
          Readers.contains(One.Callee) && Readers.insert(One.Caller).second;
  return Readers;
}

} // namespace

FunctorCollector::FunctorCollector(Recorder &Out, CallCollector &Calls,
                                   BindFinder &Binds, Search &Walk)
    : Out(Out), Calls(Calls), Binds(Binds), Around(Walk.Around) {
  Walk.on<CXXConstructExpr>(
      [this](const CXXConstructExpr &Made) { addConstruction(Made); });
  Walk.on<InitListExpr>(
      [this](const InitListExpr &Made) { addConstruction(Made); });
  Walk.on<CXXNewExpr>(
      [this](const CXXNewExpr &New) { addEscape(New.getAllocatedType()); });
  Walk.on<CXXThrowExpr>([this](const CXXThrowExpr &Throw) {
    if (Throw.getSubExpr())
      addEscape(Throw.getSubExpr()->getType());
  });
  Walk.on<DeclaratorDecl>([this](const DeclaratorDecl &Named) {
    const auto *Function = dyn_cast<FunctionDecl>(&Named);
    const QualType Type =
        Function ? Function->getReturnType() : Named.getType();
    const auto *Holder = dyn_cast<FunctionDecl>(Named.getDeclContext());
    if (classBehind(Type) && isProjectCode(Named.getLocation(), this->Out.SM))
      Values.push_back({nameOf(Named), Type,
                        Holder ? Holder->getSourceRange() : SourceRange()});
  });
  Walk.on<VarDecl>([this](const VarDecl &Variable) {
    if (Variable.hasGlobalStorage())
      Escapes.insert(Variable.getType().getTypePtr());
  });
  Walk.on<Expr>([this](const Expr &Any) {
    if (operatorOf(&Any) == OO_Equal)
      addEscape(Any.getType());
  });
  // Code that holds no such value can still reach these two.
  Walk.on<CXXMethodDecl>([this](const CXXMethodDecl &Method) {
    const auto *Body = dyn_cast_or_null<CompoundStmt>(Method.getBody());
    if ((Method.isVirtual() || isa<CXXDestructorDecl>(Method)) &&
        Method.isUserProvided() && !Method.isPureVirtual() &&
        (!Body || !Body->body_empty()) &&
        (!Method.hasAttr<CUDADeviceAttr>() || Method.hasAttr<CUDAHostAttr>()) &&
        !Method.isTemplated() &&
        isProjectCode(Method.getLocation(), this->Out.SM))
      Escapes.insert(Method.getThisType().getTypePtr());
  });
  Walk.on<TypedefNameDecl>([this](const TypedefNameDecl &Typedef) {
    if (isProjectCode(Typedef.getLocation(), this->Out.SM))
      Aliases.push_back({Typedef.getName(), Typedef.getUnderlyingType(), {}});
  });
  Walk.on<FunctionDecl>([this](const FunctionDecl &Instance) {
    if (const auto *Given = Instance.getTemplateSpecializationArgs())
      addAliases(Instance.getPrimaryTemplate(), Given->asArray());
  });
  Walk.on<ClassTemplateSpecializationDecl>(
      [this](const ClassTemplateSpecializationDecl &Instance) {
        addAliases(Instance.getSpecializedTemplate(),
                   Instance.getTemplateArgs().asArray());
      });
  Walk.on<TypeLoc>([this](TypeLoc Written) {
    const auto [Named, Loc] = namedType(Written);
    if (Named && isProjectCode(Named->getLocation(), this->Out.SM) &&
        (isa<TypedefNameDecl>(Around.Declarations.back()) ||
         (this->Out.Places.token(Written.getEndLoc()) + 1)
             .is(tok::comma, tok::greater, tok::greatergreater)))
      if (const CXXRecordDecl *Class = classBehind(Written.getType()))
        Handed.insert(asWritten(*Class));
  });
  Walk.on<CastExpr>([this](const CastExpr &Cast) {
    if (!llvm::is_contained({CK_BitCast, CK_LValueBitCast, CK_PointerToIntegral,
                             CK_BaseToDerived, CK_Dynamic},
                            Cast.getCastKind()) ||
        !isProjectCode(Cast.getBeginLoc(), this->Out.SM))
      return;
    // Raw memory may become an object that no constructor has seen.
    addEscape(Cast.getSubExpr()->getType());
    addEscape(Cast.getType());
  });
}

void FunctorCollector::addAliases(const TemplateDecl *Template,
                                  ArrayRef<TemplateArgument> Given) {
  if (!Template || !isProjectCode(Template->getLocation(), Out.SM))
    return;
  for (const auto *Version :
       cast<RedeclarableTemplateDecl>(Template)->redecls())
    for (const auto &[Parameter, Argument] :
         llvm::zip(*Version->getTemplateParameters(), Given))
      for (const TemplateArgument &One :
           Argument.getKind() == TemplateArgument::Pack
               ? Argument.pack_elements()
               : ArrayRef(Argument))
        if (One.getKind() == TemplateArgument::Type)
          Aliases.push_back(
              {nameOf(*Parameter), One.getAsType(), Version->getSourceRange()});
}

/// A library's device code keeps nothing from one launch to the next.
void FunctorCollector::addEscape(QualType Type) {
  if (classBehind(Type) &&
      (!Around.isOnDevice() ||
       isProjectCode(Around.Declarations.back()->getLocation(), Out.SM)))
    Escapes.insert(Type.getTypePtr());
}

void FunctorCollector::addConstruction(const Expr &Made) {
  const auto *Call = dyn_cast<CXXConstructExpr>(&Made);
  if (!classBehind(Made.getType()) ||
      (Call && Call->getConstructor()->isCopyOrMoveConstructor()))
    return;
  Construction Added{&Made,   Around.function(),   nullptr,
                     nullptr, Around.isOnDevice(), false};
  for (const Stmt *Outer : llvm::reverse(Around.Statements)) {
    Added.Block = dyn_cast_or_null<CompoundStmt>(Outer);
    if (Added.Block)
      break;
    Added.Statement = Outer ? Outer : Added.Statement;
  }
  // Such a block has a value, which outlives it.
  if (llvm::any_of(Around.Statements, [](const Stmt *Outer) {
        return isa_and_nonnull<StmtExpr>(Outer);
      }))
    addEscape(Made.getType());
  Added.IsMemberInitializer =
      !Added.Block &&
      isa<CXXConstructorDecl, FieldDecl>(Around.Declarations.back());
  Constructions.push_back(Added);
}

bool FunctorCollector::holds(QualType Type) {
  const CXXRecordDecl *Class = classBehind(Type);
  if (!Class)
    return false;
  if (const auto [Entry, IsNew] = Holders.try_emplace(Class); !IsNew)
    return Entry->second;
  const auto Holds = [&](const auto &Part) { return holds(Part.getType()); };
  const bool Found =
      asWritten(*Class) == Current || llvm::any_of(Class->bases(), Holds) ||
      llvm::any_of(llvm::make_pointee_range(Class->fields()), Holds);
  return Holders[Class] = Found;
}

/// A member's initializer runs in each constructor but those that copy, and
/// only the host can run this one.
bool FunctorCollector::allowsInitializers(const CXXRecordDecl &Class,
                                          Functor &Described) {
  for (const Decl *Member : Class.decls()) {
    const auto *Constructor =
        dyn_cast_or_null<CXXConstructorDecl>(Member->getAsFunction());
    if (!Constructor || Constructor->isImplicit() ||
        (Constructor->isCopyOrMoveConstructor() && Constructor->isDefaulted()))
      continue;
    if (Constructor->isConstexpr() || Constructor->isCopyOrMoveConstructor())
      return false;
    for (const FunctionDecl *One : Constructor->redecls()) {
      const auto *Device = One->getAttr<CUDADeviceAttr>();
      if (!Device || Device->isImplicit() || Device->isInherited())
        continue;
      const Cursor Word =
          Out.Places.token(Out.Places.reported(Device->getLocation()));
      if (!Word.is("__device__") || !One->hasAttr<CUDAHostAttr>())
        return false;
      Described.DeviceMarks.push_back(Place::of(Word));
    }
  }
  return !Class.isLambda() && !Class.isUnion();
}

/// Whether code that was not compiled spells one of them that holds `Current`,
/// or a class that does.
bool FunctorCollector::isNamedElsewhere(ArrayRef<Alias> Names) {
  const auto IsNamed = [&](StringRef Name, SourceRange Scope) {
    return !Out.Code.inactiveSpellings(Name, Scope).empty();
  };
  return llvm::any_of(Names, [&](const Alias &One) {
    if (!holds(One.Meant))
      return false;
    const CXXRecordDecl &Class = *classBehind(One.Meant);
    return IsNamed(One.Name, One.Scope) ||
           (isProjectCode(Class.getLocation(), Out.SM) &&
            IsNamed(nameOf(Class), {}));
  });
}

/// By another configuration: under another name, or by a template that needs no
/// arguments for it.
bool FunctorCollector::mayBeBuiltElsewhere(const CXXRecordDecl &Class) {
  const auto Made = llvm::map_range(Constructions, [](const Construction &One) {
    return Alias{"", One.Made->getType(), {}};
  });
  return (Handed.contains(&Class) && Class.hasDefaultConstructor()) ||
         isNamedElsewhere(Aliases) || isNamedElsewhere(llvm::to_vector(Made));
}

/// No call spells its name, so any mention of such an object may be one.
void FunctorCollector::checkCallOperator(const CXXMethodDecl &Operator,
                                         Function &Described) {
  Current = Operator.getParent();
  Holders.clear();
  const SourceRange Class = Current->getSourceRange();
  if (!Described.Obstacle &&
      (!Out.Code.inactiveSpellings(nameOf(*Current)).empty() ||
       !Out.Code.inactiveSpellings("this", Class).empty() ||
       !Out.Code.inactiveSpellings("operator", Class).empty() ||
       isNamedElsewhere(Aliases) || isNamedElsewhere(Values)))
    Described.Obstacle = {
        Described.Where,
        "code that was not compiled may call 'operator()', which reads it"};
}

/// Nothing binds from the construction to the block's last use of such a value.
bool FunctorCollector::isUsedUp(const Construction &One, Functor &Described) {
  if (!One.Block || !One.Function || holds(One.Function->getReturnType()))
    return false;
  const auto *const First = llvm::find(One.Block->body(), One.Statement);
  const auto *End = One.Block->body_end();
  if (First == End)
    return false;
  const auto Mentions = [&](const Stmt &Part) {
    return isa<Expr>(Part) && holds(cast<Expr>(Part).getType());
  };
  // A label may stand before a declaration.
  const bool Lasts = !isa<Expr, IfStmt, ForStmt, WhileStmt, ReturnStmt>(*First);
  while (End != First + 1 && (!Lasts || !anyStatement(End[-1], Mentions)))
    --End;
  // Another configuration may use the variable further down.
  const SourceRange Rest((*First)->getBeginLoc(), Lasts
                                                      ? One.Block->getEndLoc()
                                                      : (*First)->getEndLoc());
  return !Out.Code.mayRunOtherCode(Rest) &&
         std::none_of(First, End, [&](const Stmt *Part) {
           return Binds.mayBind(Part, Described.ForeignCallees) ||
                  anyStatement(Part, llvm::IsaPred<LabelStmt>);
         });
}

Functor FunctorCollector::describe(const CXXRecordDecl &Class) {
  Current = &Class;
  Holders.clear();
  const SourceLocation End = Class.getBraceRange().getEnd();
  Functor Described;
  Described.Name = Class.getName();
  Described.HasExternalLinkage = Class.isExternallyVisible();
  Described.Scope = namespacePath(Class.getDeclContext());
  Described.Where = Out.Places.reported(Class.getLocation());
  Described.Id = Class.getQualifiedNameAsString() + "@" + Described.Where.key();
  Described.Members = {Out.Places.spelled(End), Out.Places.reported(End),
                       End.isMacroID()};
  Out.followMacro(Described.Members.Mark);
  Described.CanCarry = allowsInitializers(Class, Described) &&
                       !mayBeBuiltElsewhere(Class) &&
                       llvm::none_of(Escapes, [&](const Type *Escaped) {
                         return holds(QualType(Escaped, 0));
                       });
  for (const Construction &One : Constructions) {
    if (!Described.CanCarry || !holds(One.Made->getType()))
      continue;
    const bool IsOwn = asWritten(*classBehind(One.Made->getType())) == Current;
    const bool Wraps =
        !IsOwn && llvm::any_of(One.Made->children(), [&](const Stmt *Part) {
          return Part && cast<Expr>(Part)->getType()->isRecordType() &&
                 holds(cast<Expr>(Part)->getType());
        });
    if (Wraps)
      continue;
    Described.IsBuilt = true;
    // In C++11, a member's initializer makes a class no aggregate.
    const auto *Braces = dyn_cast<InitListExpr>(One.Made);
    Described.CanCarry = !One.IsOnDevice &&
                         !(IsOwn && Braces && Braces->getNumInits() > 0) &&
                         (One.IsMemberInitializer || isUsedUp(One, Described));
  }
  sortAndUnique(Described.ForeignCallees);
  return Described;
}

void FunctorCollector::finish() {
  const llvm::StringSet<> Readers = findReaders(Out.Facts);
  llvm::MapVector<const CXXRecordDecl *, std::vector<NodeId>> Methods;
  llvm::SetVector<const CXXRecordDecl *> Classes;
  for (const auto &[Family, Index] : Calls.functions()) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Family);
    if (!Method || Method->isStatic() ||
        isa<CXXConstructorDecl, CXXDestructorDecl>(Method))
      continue;
    const NodeId &Id = Out.Facts.Functions[Index].Id;
    Methods[Method->getParent()].push_back(Id);
    if (Readers.contains(Id))
      Classes.insert(Method->getParent());
    if (Method->getOverloadedOperator() == OO_Call &&
        (Readers.contains(Id) || !Method->isDefined()))
      checkCallOperator(*Method, Out.Facts.Functions[Index]);
  }
  for (const CXXRecordDecl *Class : Classes)
    Out.Facts.Functors.emplace_back(describe(*Class)).Methods = Methods[Class];
}

} // namespace clang::tidy::cuda::texture
